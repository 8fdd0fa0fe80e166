#pragma once

#include <functional>

#include "talus/render/detail/mesh_store.hpp"

namespace talus {

/// Gives the chunk at a position, or null for air. It must last until the meshing call returns.
using ChunkLookup = std::function<const Chunk*(const IVec3&)>;

enum class Caps { without, with };

/// Nothing at all around a chunk of air.
Neighbourhood neighbourhood_of(const IVec3& position, const ChunkLookup& lookup);

/// Of every voxel of the middle chunk but those in `left_out`. Those of glass are marked as clear.
ChunkQuads opaque_quads(Neighbourhood around, const Palette& palette, Caps caps, const Mask& left_out = Mask::none());

/// The solid voxels of `after` that differ from `before`.
Mask placed_voxels(const Chunk& before, const Chunk& after);

/// The chunks whose opaque meshes can differ when the one at `position` is replaced.
IBox chunks_affected(const IVec3& position, const Chunk& before, const Chunk& after, const Palette& palette);

/// The same for meshes of fluids.
IBox fluid_chunks_affected(const IVec3& position, const Chunk& before, const Chunk& after);

/// Whether chunks of `earlier` can be compared under `later`. After a load or a seek, it may lack their voxels.
bool keeps_meanings(const Palette& earlier, const Palette& later);

bool differ_only_in_fluid(const Chunk& before, const Chunk& after, const Palette& palette);

/// The step to the neighbour beyond a face.
inline IVec3 face_step(int face) {
  IVec3 step(0);
  step[normal_axis(face)] = normal_sign(face);
  return step;
}

}  // namespace talus
