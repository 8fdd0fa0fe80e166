#pragma once

#include "talus/world/chunk.hpp"

namespace talus {

/// The voxels of a chunk that hold a fluid.
Mask fluid_voxels(const Chunk& chunk, const Palette& palette);

}  // namespace talus
