#pragma once

#include <array>

#include "physics/shape/box_tree.hpp"

namespace talus {

/// How grid B is turned in grid A, with what every pair of their boxes needs worked out once.
struct RelativeRotation {
  explicit RelativeRotation(const Mat3& b_to_a)
      : basis(b_to_a), absolute(glm::abs(b_to_a[0]), glm::abs(b_to_a[1]), glm::abs(b_to_a[2])) {}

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

struct BoxAxis {
  Vec3 direction;  ///< From A to B.
  float separation;
};

/// The axis along which the boxes are furthest apart. Lengths are voxels; `between` goes from A's centre to B's.
BoxAxis find_separating_axis(const Vec3& half_a, const Vec3& half_b, const Vec3& between,
                             const RelativeRotation& rotation);

/// The corners, within `margin`, of the overlap of the faces that are seen along an axis.
void find_contact_points(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                         const BoxAxis& axis, float margin, BoxContact& contact);

/// Both of those. Returns false when the boxes are over `margin` apart.
bool collide_boxes(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                   float margin, BoxContact& contact);

/// As `collide_boxes`, along an axis of A (`face` 0 to 2) or of B (3 to 5). Returns false when that gives no points or
/// an overlap of more than `max_depth`.
bool collide_on_face(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const RelativeRotation& rotation,
                     int face, float max_depth, float margin, BoxContact& contact);

}  // namespace talus
