#pragma once

#include "physics/float4.hpp"
#include "physics/shape/box_tree.hpp"

namespace talus {

struct Box4 {
  Float4 centre;
  Float4 half;

  static Box4 of(const Box& box) { return {widened(box.centre), widened(box.half)}; }
};

/// How grid B is placed in grid A, and how it will move there in the coming tick. Lengths are voxels.
struct RelativeMotion {
  Basis4 basis;  ///< From B's axes to A's.
  Basis4 inverse;
  Float4 translation;  ///< B's origin.
  Float4 pivot;        ///< B's centre of mass.
  Float4 shift;        ///< Of the pivot.
  Float4 turn;         ///< About the pivot, radians.
  float turn_angle;
  float margin;

  Float4 place(Float4 in_b) const { return basis * in_b + translation; }
  Float4 shift_at(Float4 in_a) const { return shift + cross3(turn, in_a - pivot); }
  /// `margin`, with what turning adds at the corners of a box of B.
  float margin_for(Float4 half) const { return margin + turn_angle * length3(half); }

  /// Whether no face of either box keeps them more than the margin apart throughout the tick.
  bool may_meet(const Box4& a, const Box4& b) const {
    const Float4 centre = place(b.centre);
    const Float4 half_way = shift_at(centre) * 0.5F;
    const Float4 between = centre + half_way - a.centre;
    const Float4 gaps_a = abs4(between) - abs4(half_way) - a.half - basis.absolute() * b.half;
    const Float4 gaps_b = abs4(inverse * between) - abs4(inverse * half_way) - b.half - inverse.absolute() * a.half;
    return largest_of_three(max4(gaps_a, gaps_b)) <= margin_for(b.half);
  }
};

}  // namespace talus
