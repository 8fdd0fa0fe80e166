#pragma once

#include <unordered_map>
#include <vector>

#include "physics/dynamics/body_set.hpp"
#include "talus/physics/physics.hpp"

namespace talus {

/// The solid boxes that may overlap `bounds`, with the walls and floor of the world. `patch` is a cache.
std::vector<Obstacle> find_obstacles(const World& world, const BodySet& bodies, TerrainColliders& terrain,
                                     TerrainPatch& patch, const DBox& bounds);

/// Adds those sides of `room` that are within `bounds`.
void add_walls(const DBox& room, const DBox& bounds, bool with_ceiling, std::vector<Obstacle>& obstacles);

/// As `find_obstacles`, for many places while the terrain stays as it is. It keeps the chunks that are in use.
class ObstacleFinder {
 public:
  /// All three must outlive it.
  ObstacleFinder(const World& world, const BodySet& bodies, TerrainColliders& terrain)
      : world_(world), bodies_(bodies), terrain_(terrain) {}

  /// The terrain may have changed.
  void refresh();
  void add(const DBox& bounds, std::vector<Obstacle>& obstacles);

 private:
  struct Kept {
    TerrainPatch patch;
    bool fresh = false;
  };

  const World& world_;
  const BodySet& bodies_;
  TerrainColliders& terrain_;
  std::unordered_map<IVec3, Kept, CellHash> chunks_;
};

}  // namespace talus
