#pragma once

#include <memory>

#include "talus/world/generator.hpp"

namespace talus {

/// The voxels of a world of `extent` metres around a level.
IBox bounded_limits(const Generator& level, const DVec3& extent, double voxel_size);

/// `level` with air outside `limits`.
std::shared_ptr<const Generator> bounded_generator(std::shared_ptr<const Generator> level, const IBox& limits,
                                                   double voxel_size);

}  // namespace talus
