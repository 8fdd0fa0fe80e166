#pragma once

#include "talus/physics/joints.hpp"
#include "talus/physics/states.hpp"

namespace talus {

/// All that it takes to put a body back as it was.
struct BodyRecord {
  Volume volume;
  Vec3 velocity{0};
  Vec3 spin{0};
  BodyTraits traits;
};

/// The same for a joint.
struct JointRecord {
  /// In the frame of its volume.
  struct End {
    VolumeId volume = terrain_id;
    DVec3 anchor{0};
    Vec3 axis{0};
    Vec3 zero_angle{0};
    IVec3 cell{0};  ///< The voxel that holds it, if `has_cell`.
    bool has_cell = false;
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
};

}  // namespace talus
