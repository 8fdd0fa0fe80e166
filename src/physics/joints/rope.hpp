#pragma once

#include "talus/physics/physics.hpp"

namespace talus {

Result<std::vector<VolumeId>> build_rope(Physics& physics, double voxel_size, const RopeOptions& options);

}  // namespace talus
