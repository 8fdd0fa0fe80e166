#pragma once

#include <vector>

#include "physics/collision/box_contact.hpp"
#include "physics/shape/box_list.hpp"

namespace talus {

/// How grid B is placed in grid A, and how it will move there in the coming tick. Lengths are voxels.
struct RelativeMotion {
  RelativeRotation rotation;
  Vec3 translation;  ///< B's origin.
  Vec3 pivot;        ///< B's centre of mass.
  Vec3 shift;        ///< Of the pivot.
  Vec3 turn;         ///< About the pivot, radians.
  float turn_angle;
  float margin;

  Vec3 place(const Vec3& in_b) const { return rotation.basis * in_b + translation; }
  Vec3 shift_at(const Vec3& in_a) const { return shift + glm::cross(turn, in_a - pivot); }
  /// `margin`, with what turning adds at the corners of a box of B.
  float margin_for(const Vec3& half) const { return margin + turn_angle * glm::length(half); }

  /// Whether no face of either box keeps them more than the margin apart throughout the tick.
  bool may_meet(const Box& a, const Box& b) const {
    const Vec3 centre = place(b.centre);
    const Vec3 half_way = shift_at(centre) * 0.5F;
    const Vec3 between = centre + half_way - a.centre;
    const float reach = margin_for(b.half);
    return max_component(glm::abs(between) - glm::abs(half_way) - a.half - rotation.absolute * b.half) <= reach &&
           max_component(glm::abs(between * rotation.basis) - glm::abs(half_way * rotation.basis) - b.half -
                         a.half * rotation.absolute) <= reach;
  }
};

/// Finds the pairs of boxes of two lists that may meet during the tick. One a thread: it holds scratch space.
struct NearBoxes {
  struct Pair {
    Box a;
    Box b;
  };

  /// `bounds_b` holds all of `b`.
  void find(const BoxList& a, const BoxList& b, const Box& bounds_b, const RelativeMotion& motion);

  std::vector<Pair> pairs;
  BoxList near_a;
};

}  // namespace talus
