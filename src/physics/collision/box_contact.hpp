#pragma once

#include <array>
#include <span>

#include "physics/float4.hpp"

namespace talus {

/// Two boxes, in the axes of A and from its centre. Lengths are voxels.
struct BoxPair {
  static constexpr float any_axis = -1;

  Float4 half_a;
  Float4 half_b;
  Float4 between;  ///< B's centre.
  Float4 shift;    ///< B's motion in the coming tick.
  Basis4 axes_b;
  float margin;  ///< Points that are further apart are left out.
  float slack;   ///< There are no points if the boxes stay further apart than this throughout `shift`.
  float face;    ///< Makes the normal an axis of A (0 to 2) or of B (3 to 5), unless it is `any_axis`.
};

/// Where two boxes touch or nearly do. Each fourth lane is a separation along the normal, negative in overlap.
struct BoxContact {
  Float4 axis;  ///< The normal, from A to B.
  int count;
  std::array<Float4, 12> points;  ///< On A. Eight at most, but for rounding.

  Float4 normal() const { return with_fourth(axis, 0); }
  float separation() const { return axis[3]; }
};

/// Finds the axis along which each pair is furthest apart, and the corners of the overlap of the faces seen along it.
void collide_boxes(std::span<const BoxPair> pairs, BoxContact* contacts);

}  // namespace talus
