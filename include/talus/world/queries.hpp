#pragma once

#include <optional>
#include <vector>

#include "talus/world/world.hpp"

namespace talus {

/// The first solid voxel along a ray, in the terrain or in any volume. `direction` is a unit vector. A ray that only
/// grazes a voxel's edge or corner misses it; one that runs along a grid plane is in the voxels above that plane.
std::optional<RayHit> raycast(const World& world, const DVec3& from, const DVec3& direction, double range);

/// How many terrain voxels of each material a shape holds, by MaterialId. Air is not counted.
std::vector<std::int64_t> count_materials(const World& world, const Shape& shape);

}  // namespace talus
