#pragma once

#include <optional>
#include <vector>

#include "talus/world/world.hpp"

namespace talus {

/// The first solid voxel along a ray, in the terrain or in any volume. `direction` is a unit vector. A ray that only
/// grazes a voxel's edge or corner misses it; one that runs along a grid plane is in the voxels above that plane.
std::optional<RayHit> raycast(const World& world, const DVec3& from, const DVec3& direction, double range);

struct ShapeHit {
  double distance = 0;  ///< Metres that the shape moves before it touches.
  DVec3 at{0};          ///< A point of the voxel that the shape then touches.
  Vec3 normal{0};       ///< From the voxel towards the shape.
  VolumeId volume = terrain_id;
  IVec3 cell{0};  ///< The voxel that was hit, in its volume's grid.
  Voxel voxel = air;
};

/// The first solid voxel, of the terrain or of any volume, that a shape runs into as it moves along the unit vector
/// `direction`. Voxels count as whole cubes. A shape slides along, or leaves, what it only touches; one that starts
/// in a solid hits at distance 0, with the normal against `direction`. `range` may be infinite.
std::optional<ShapeHit> cast_shape(const World& world, const Shape& shape, const DVec3& direction, double range);

/// Whether a shape holds the centre of a solid voxel of `volume`. A volume with `terrain_id` stands for the terrain.
bool overlaps(const World& world, const Volume& volume, const Shape& shape);
/// The volumes that a shape overlaps, the terrain included, by ascending id.
std::vector<VolumeId> overlap(const World& world, const Shape& shape);

/// How many terrain voxels of each material a shape holds, by MaterialId. Air is not counted.
std::vector<std::int64_t> count_materials(const World& world, const Shape& shape);
/// The same for the levels of fluids, of which `Condition::full_fill` make a voxel.
std::vector<std::int64_t> count_fluid_levels(const World& world, const Shape& shape);

}  // namespace talus
