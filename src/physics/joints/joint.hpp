#pragma once

#include <array>

#include "physics/dynamics/body.hpp"
#include "talus/physics/detail/records.hpp"

namespace talus {

struct Joint : JointTerms {
  struct End : JointGrip {
    Body* body = nullptr;  ///< Null for the terrain.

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

  std::array<End, 2> ends;
  Impulses impulses;

  /// A hinge's, within ±π.
  float angle() const;
};

}  // namespace talus
