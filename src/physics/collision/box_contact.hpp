#pragma once

#include <array>

#include "physics/shape/box_tree.hpp"

namespace talus {

/// How grid B is turned in grid A, with what every pair of their boxes needs worked out once.
struct RelativeRotation {
  explicit RelativeRotation(const Mat3& b_to_a)
      : basis(b_to_a), absolute(glm::abs(b_to_a[0]), glm::abs(b_to_a[1]), glm::abs(b_to_a[2])) {}

  /// Whether no face of either box separates them by more than `margin`. `between` goes from a's centre to b's.
  bool faces_near(const Vec3& half_a, const Vec3& half_b, const Vec3& between, float margin) const {
    return max_component(glm::abs(between) - half_a - absolute * half_b) <= margin &&
           max_component(glm::abs(between * basis) - half_b - half_a * absolute) <= margin;
  }

  Mat3 basis;
  Mat3 absolute;
};

/// Where two boxes touch or nearly do, in A's axes and from the centre of A's box.
struct BoxContact {
  struct Point {
    Vec3 on_a;
    float separation;  ///< The point on B is this far along the normal. Negative when they overlap.
  };

  Vec3 normal;       ///< From A to B.
  float separation;  ///< Of the boxes, along the normal.
  int count = 0;
  std::array<Point, 8> points;
};

/// Finds the axis of greatest separation and the overlap of the faces seen along it. Lengths are voxels.
/// Returns false when the boxes are over `margin` apart.
bool collide_boxes(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                   float margin, BoxContact& contact);

/// As `collide_boxes`, along an axis of A (`face` 0 to 2) or of B (3 to 5). Returns false when that gives no points or
/// an overlap of more than `max_depth`.
bool collide_on_face(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                     int face, float max_depth, float margin, BoxContact& contact);

}  // namespace talus
