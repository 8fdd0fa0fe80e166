#pragma once

#include "talus/figure/figure_mesh.hpp"

namespace talus {

struct PortraitView {
  int side = 96;         ///< Pixels.
  Vec3 centre{0, 9, 0};  ///< Units, as is the next.
  float width = 24;
  float turn = 0.5F;  ///< Radians round from the front, and above it.
  float dip = 0.22F;
};

/// Draws a figure with no GPU, in a fixed light and with no perspective. `poses` has one for each part, or none.
/// Returns premultiplied sRGB and alpha, in rows from the top.
std::vector<std::uint8_t> draw_portrait(const FigureMesh& mesh, std::span<const Pose> poses, const PortraitView& view);

}  // namespace talus
