#pragma once

#include <array>

#include "physics/dynamics/body.hpp"
#include "talus/physics/joints.hpp"

namespace talus {

struct Joint {
  /// Vectors are in the frame of the end's volume, which for the terrain is the world.
  struct End {
    Body* body = nullptr;  ///< Null for the terrain.
    DVec3 anchor{0};
    Vec3 axis{0};
    Vec3 zero_angle{0};  ///< Across the axis; the two ends' agree at an angle of zero.
    IVec3 cell{0};       ///< The voxel that holds the anchor.
    bool has_cell = false;

    VolumeId volume() const { return body != nullptr ? body->id : terrain_id; }
    int slot() const { return body != nullptr ? body->slot : 0; }
    DVec3 world_anchor() const { return body != nullptr ? body->volume->pose.to_world(anchor) : anchor; }
    Vec3 in_world(const Vec3& direction) const { return body != nullptr ? body->frame.basis * direction : direction; }
  };

  /// Of one substep, on B.
  struct Impulses {
    Vec3 linear{0};
    Vec3 alignment{0};
    float motor = 0;
    std::array<float, 2> limits{};
  };

  JointId id = 0;
  JointKind kind = JointKind::distance;
  std::array<End, 2> ends;
  float length = 0;
  float hertz = 0;
  float damping_ratio = 0;
  float max_force = 0;
  Motor motor;
  bool limited = false;
  Vec2 limits{0};
  Impulses impulses;

  /// A hinge's, within ±π.
  float angle() const;
};

}  // namespace talus
