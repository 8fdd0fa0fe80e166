#pragma once

#include <cstdint>
#include <vector>

#include "talus/world/shape.hpp"
#include "talus/world/volume.hpp"

namespace talus {

inline constexpr std::int64_t max_body_voxels = 8'000'000;
inline constexpr int max_body_span = 1 << 16;  ///< Voxels along an axis of a body made from boxes.
inline constexpr float max_body_speed = 500;   ///< m/s.
inline constexpr float max_body_spin = 60;     ///< rad/s.

struct PhysicsSettings {
  double gravity = 9.81;            ///< m/s², downwards.
  double friction = 0.6;            ///< The coefficient of every contact.
  double linear_damping = 0;        ///< 1/s.
  double angular_damping = 0.05;    ///< 1/s.
  std::uint64_t max_bodies = 4096;  ///< Beyond it, the oldest sleeping debris is removed.
  bool fracture = true;             ///< Impacts wear and break things.
  double fracture_sensitivity = 1;  ///< A material breaks at its strength over this, in m/s.
  double blast_power = 1;           ///< Multiplies every explosion's.
  bool spans = false;               ///< Overhangs beyond their material's span break off after an edit nearby.
  bool rubble = false;              ///< Small debris at rest becomes terrain again.
};

/// The layer that the terrain is on.
inline constexpr std::uint32_t terrain_layer = 1;

/// What a game says of a body. Its fragments inherit all but `kinematic`.
struct BodyTraits {
  std::uint64_t tag = 0;  ///< The game's own. A body with a tag is never cleared away as debris.
  std::uint32_t layers = 1;
  std::uint32_t collides_with = ~0U;  ///< Two bodies collide when each is on a layer that the other collides with.
  bool kinematic = false;             ///< It keeps the velocity that it is given, and nothing pushes it.
  bool unbreakable = false;
};

/// A body to make: the union of `boxes` and `spheres` (metres, in its own frame), voxelised and put at `pose`.
struct BodyOptions {
  std::vector<DBox> boxes;
  Voxel voxel = air;
  Pose pose;
  Vec3 velocity{0};  ///< Of the centre of mass, m/s.
  Vec3 spin{0};      ///< rad/s, world axes.
  BodyTraits traits;
  std::vector<Sphere> spheres;
};

struct BodyState {
  VolumeId id = 0;
  DVec3 position{0};  ///< Of the centre of mass.
  Quat rotation{1, 0, 0, 0};
  Vec3 velocity{0};
  Vec3 spin{0};
  std::int64_t voxels = 0;
  double mass = 0;        ///< kg.
  DMat3 inertia{0};       ///< kg·m², about the centre of mass in the body's axes.
  DVec3 local_centre{0};  ///< The centre of mass in the volume's frame.
  Pose previous;          ///< The volume's pose one tick ago.
  bool asleep = false;
  BodyTraits traits;
};

/// Where the voxels of a destructive edit went.
struct Destruction {
  std::int64_t removed = 0;      ///< Taken by the tool, thrown chips included.
  std::int64_t detached = 0;     ///< Cut loose into new bodies.
  std::int64_t dust = 0;         ///< Cut loose in pieces too small to keep.
  std::vector<VolumeId> bodies;  ///< The new ones, ascending.
};

struct Blast {
  DVec3 at{0};
  double radius = 1.5;
  double power = 40;
};

/// The player's box, in metres.
inline constexpr double player_width = 0.6;
inline constexpr double player_height = 1.8;
inline constexpr double player_eye_height = 1.62;
inline constexpr double player_step_height = 0.55;

struct PlayerState {
  DVec3 position{0};  ///< Of the feet.
  DVec3 previous{0};  ///< `position` one tick ago.
  DVec3 velocity{0};
  bool grounded = false;
  bool flying = false;    ///< Noclip: no gravity and no collisions.
  bool swimming = false;  ///< Out of its depth in a fluid.
};

}  // namespace talus
