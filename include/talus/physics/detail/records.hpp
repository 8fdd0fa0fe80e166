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

/// Where one end of a joint holds, in the frame of its volume, which for the terrain is the world.
struct JointGrip {
  DVec3 anchor{0};
  Vec3 axis{0};
  Vec3 zero_angle{0};  ///< Across the axis; the two ends' agree at an angle of zero.
  IVec3 cell{0};       ///< The voxel that holds the anchor, if `has_cell`.
  bool has_cell = false;
};

/// What a joint is, apart from what it joins. See JointOptions.
struct JointTerms {
  JointId id = 0;
  JointKind kind = JointKind::distance;
  float length = 0;
  float hertz = 0;
  float damping_ratio = 0;
  float max_force = 0;
  Motor motor;
  bool limited = false;
  Vec2 limits{0};
};

/// All that it takes to put a joint back as it was.
struct JointRecord : JointTerms {
  struct End : JointGrip {
    VolumeId volume = terrain_id;
  };

  std::array<End, 2> ends;
};

}  // namespace talus
