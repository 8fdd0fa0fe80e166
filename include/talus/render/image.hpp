#pragma once

#include <cstdint>
#include <vector>

#include "talus/core/math.hpp"

namespace talus {

/// 8-bit sRGB pixels as R, G, B, A, in rows from the top with no padding.
struct Image {
  IVec2 size{0};
  std::vector<std::uint8_t> rgba;

  /// Red, green and blue of one pixel.
  IVec3 at(int x, int y) const {
    const std::uint8_t* pixel = &rgba[(static_cast<std::size_t>(y) * size.x + x) * 4];
    return {pixel[0], pixel[1], pixel[2]};
  }
};

}  // namespace talus
