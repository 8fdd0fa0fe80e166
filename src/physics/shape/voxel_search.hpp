#pragma once

#include <optional>

#include "physics/shape/collider.hpp"
#include "talus/world/world.hpp"

namespace talus {

/// The voxel of a collider that is nearest to a point of its grid, however far that is.
IVec3 nearest_voxel(const Collider& collider, const Vec3& point);

/// The nearest solid one of the eight voxels around a point of a volume's grid.
std::optional<IVec3> solid_voxel_beside(const World& world, VolumeId volume, const DVec3& point);

}  // namespace talus
