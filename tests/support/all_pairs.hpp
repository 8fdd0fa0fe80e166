#pragma once

#include <algorithm>

#include "talus/figure/figure_mesh.hpp"

namespace talus::test {

/// The plain way to cull: every face against every box of its part, until one hides it.
inline std::vector<BoxFace> faces_by_all_pairs(const BoxModel& model) {
  const float tolerance = tolerance_of(model);
  std::vector<BoxFace> faces;
  std::uint32_t index = 0;
  for (const BoxModel::Part& part : model.parts) {
    for (const FigureBox& box : part.boxes) {
      for (std::uint32_t face = 0; face < 6; ++face) {
        const auto is_hiding = [&](const FigureBox& other) {
          return hides(other, box, static_cast<int>(face), tolerance);
        };
        if (std::ranges::none_of(part.boxes, is_hiding)) faces.push_back({index, face});
      }
      ++index;
    }
  }
  return faces;
}

}  // namespace talus::test
