#pragma once

#include <vector>

#include "physics/dynamics/body_set.hpp"
#include "talus/physics/physics.hpp"

namespace talus {

/// The solid boxes that may overlap `bounds`, with the walls and floor of the world. `patch` is a cache.
std::vector<Obstacle> find_obstacles(const World& world, const BodySet& bodies, TerrainColliders& terrain,
                                     TerrainPatch& patch, const DBox& bounds);

}  // namespace talus
