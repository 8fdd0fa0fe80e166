#pragma once

#include <vector>

#include "talus/physics/joints.hpp"
#include "talus/world/signs.hpp"

namespace talus {

enum class Cause : std::uint8_t { carve, blast, explosive, impact, damage, span, fire, erosion };

/// Two things met at 0.5 m/s or more. Side 0 is the larger, or the terrain.
struct Impact {
  std::array<VolumeId, 2> volumes{};
  std::array<MaterialId, 2> materials{};
  DVec3 at{0};
  Vec3 normal{0};    ///< From side 0 to side 1.
  float speed = 0;   ///< Closing, m/s.
  float energy = 0;  ///< What stopping them takes, J.
};

/// Voxels were broken off or crushed. What burns or erodes away makes none.
struct Fracture {
  Cause cause = Cause::carve;
  VolumeId volume = terrain_id;
  DVec3 at{0};
  MaterialId material = 0;  ///< The commonest.
  double size = 0;          ///< m³.
};

/// A new body came off the terrain or off another body.
struct Split {
  Cause cause = Cause::carve;
  VolumeId parent = terrain_id;
  VolumeId body = 0;
  MaterialId material = 0;  ///< The commonest.
  double size = 0;          ///< m³.
};

struct Explosion {
  Cause cause = Cause::blast;
  DVec3 at{0};
  double radius = 0;
  double power = 0;
  MaterialId material = 0;  ///< Of the charge; air for a plain blast.
  double size = 0;          ///< Of the charge, m³.
};

using TriggerId = std::uint64_t;

struct Crossing {
  TriggerId trigger = 0;
  VolumeId body = 0;
  bool entered = false;  ///< Otherwise it left, or is gone.
};

/// What happened in a tick and in the edits before it, each kind in a deterministic order.
struct Events {
  std::vector<Impact> impacts;
  std::vector<Fracture> fractures;
  std::vector<Split> splits;
  std::vector<Explosion> explosions;
  std::vector<Crossing> crossings;
  std::vector<JointId> broken_joints;
  std::vector<Splash> splashes;
  std::vector<Quench> quenches;
};

}  // namespace talus
