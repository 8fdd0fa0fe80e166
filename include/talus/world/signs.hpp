#pragma once

#include <cstdint>
#include <vector>

#include "talus/world/volume.hpp"

namespace talus {

/// A body, the player or falling fluid hit the surface of a fluid.
struct Splash {
  DVec3 at{0};                 ///< On the surface.
  float speed = 0;             ///< m/s.
  float size = 0;              ///< How wide the thing was, metres.
  MaterialId material = 0;     ///< Of the fluid.
  VolumeId body = terrain_id;  ///< The terrain for all but a body.
};

/// A fluid put out burning voxels.
struct Quench {
  DVec3 at{0};
  float size = 0;  ///< m³.
};

/// A burning voxel with air beside it, which stands for those around it.
struct Flame {
  DVec3 at{0};     ///< In the world.
  float area = 0;  ///< The burning surface that it stands for, m².
  VolumeId volume = terrain_id;
};

/// A point on the surface of a moving fluid. There is one for each `spacing` × `spacing` voxels that move.
struct Current {
  static constexpr int spacing = 4;

  DVec3 at{0};
  Vec2 velocity{0};  ///< m/s along x and z.
};

/// Where fluids, powders and fire are at work, for those who draw or report them.
struct Activity {
  std::int64_t active_cells = 0;  ///< Of fluid and powder.
  std::int64_t burning = 0;       ///< Voxels.
  std::vector<Flame> flames;
  std::vector<Current> currents;
};

}  // namespace talus
