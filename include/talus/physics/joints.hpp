#pragma once

#include <array>
#include <optional>

#include "talus/world/volume.hpp"

namespace talus {

using JointId = std::uint64_t;

enum class JointKind : std::uint8_t {
  distance,  ///< Keeps the anchors as far apart as they start.
  ball,      ///< Keeps them together.
  hinge,     ///< A ball that turns about one axis only.
};

struct Motor {
  float speed = 0;       ///< Of B relative to A about the axis, rad/s.
  float max_torque = 0;  ///< N·m. Zero turns it off.
};

/// Each anchor belongs to the nearest voxel of its body. It goes where that voxel goes, and the joint breaks when the
/// voxel is destroyed. An anchor on the terrain with no voxel beside it is fixed for good.
struct JointOptions {
  JointKind kind = JointKind::distance;
  std::array<VolumeId, 2> volumes{};
  std::array<DVec3, 2> anchors{};  ///< In the world.
  std::optional<double> length;    ///< Of a distance joint, if not that between the anchors.
  float hertz = 0;                 ///< Above zero, the anchors are held by a spring of this frequency.
  float damping_ratio = 0;         ///< Of the spring; 1 is critical.
  float max_force = 0;             ///< N. Above zero, the anchors give way to more.
  Vec3 axis{0, 1, 0};              ///< Of a hinge, in the world.
  Motor motor;
  std::optional<Vec2> limits;  ///< A hinge's least and greatest angle from where it starts, within ±π.
};

struct JointState {
  JointId id = 0;
  JointKind kind = JointKind::distance;
  std::array<VolumeId, 2> volumes{};
  std::array<DVec3, 2> anchors{};
  float angle = 0;  ///< Of a hinge, radians.
  float force = 0;  ///< Between the anchors, N.
};

/// A chain of bodies with ball joints between them.
struct RopeOptions {
  DVec3 from{0};
  DVec3 to{0};
  Voxel voxel = air;
  int segments = 5;
  bool pinned = false;  ///< The `from` end is joined to the terrain.
};

}  // namespace talus
