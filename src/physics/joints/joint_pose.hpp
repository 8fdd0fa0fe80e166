#pragma once

#include "physics/dynamics/solver_bodies.hpp"
#include "physics/joints/joint.hpp"
#include "physics/vectors.hpp"

namespace talus {

/// m/s at which anchors that have parted are drawn together.
inline constexpr float max_joint_correction = 6;

/// Where a joint's ends are, in the world's axes.
struct JointPose {
  Joint* joint;
  std::array<int, 2> slots;
  std::array<Vec3, 2> arms;  ///< From each centre to its anchor.
  std::array<Vec3, 2> axes;
  Vec3 between;  ///< From A's anchor to B's.
  float angle;   ///< Of a hinge with limits.

  /// As the tick begins.
  static JointPose of(Joint& joint);
  /// Such a pose, carried along by the bodies' motion since.
  JointPose moved(const SolverBodies& bodies) const;

  /// A distance of nothing has no direction, and is a ball.
  bool is_rod() const { return joint->kind == JointKind::distance && joint->length > 1e-3F; }
  Vec3 direction() const { return direction_or_up(between); }
  /// How far B's anchor is from where it should be.
  Vec3 error() const { return is_rod() ? between - direction() * joint->length : between; }
};

}  // namespace talus
