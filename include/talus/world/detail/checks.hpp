#pragma once

#include "talus/world/world.hpp"

namespace talus {

/// A query of such a shape finds nothing.
bool has_nan(const Shape& shape);

/// Fails for a point that is not finite, or beyond ±1,000 km.
Result<> check_position(const DVec3& position);
/// The same with room for a body that has strayed over the edge.
Result<> check_body_point(const DVec3& point);
/// As `check_position`, and also fails for one outside a bounded world.
Result<> check_inside(const World& world, const DVec3& position);

/// Fails for a negative radius, min above max, a position that fails `check_position`, or a bounding box of over 2³⁰
/// voxels.
Result<> check_shape(const World& world, const Shape& shape);
/// Also fails for a shape that is wholly outside a bounded world.
Result<> check_edit(const World& world, const Shape& shape);

/// Fails for one that the palette lacks, as a fluid's MaterialId would be.
Result<> check_voxel(const World& world, Voxel voxel);

}  // namespace talus
