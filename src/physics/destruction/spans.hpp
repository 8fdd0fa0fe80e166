#pragma once

#include <span>

#include "talus/world/world.hpp"

namespace talus {

/// The terrain voxels near a change that overhang too far, as cropped chunks.
///
/// A voxel's load path runs through solid voxels from an anchor: a material without a span, or a bounded world's floor.
/// A step up is free, and one sideways or down costs a voxel's edge. The voxel overhangs too far when its cheapest path
/// costs more than its material's span.
///
/// The search covers the voxels with spans that are connected to one in or next to `changed_voxels`, out to at least
/// twice the largest span among them sideways, and to any height. What lies beyond that, or beyond `max_span_chunks`,
/// is taken to be anchored, so a voxel that is held up is never returned.
ChunkMap find_overspan(const World& world, std::span<const IBox> changed_voxels);

inline constexpr int max_span_chunks = 4096;

}  // namespace talus
