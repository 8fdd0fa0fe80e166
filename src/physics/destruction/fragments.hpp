#pragma once

#include "physics/dynamics/body_set.hpp"
#include "talus/physics/states.hpp"

namespace talus {

/// Turns voxels that were part of the terrain, or of `parent`, into a body that is where they were and moves as they
/// did. Its grid is moved to start at its own corner, so a small one takes one chunk.
Body& add_fragment(const World& world, BodySet& bodies, const ChunkMap& chunks, const Body* parent,
                   std::uint64_t cause);

/// Checks `options` and voxelises them.
Result<Volume> build_volume(const World& world, const BodyOptions& options);

}  // namespace talus
