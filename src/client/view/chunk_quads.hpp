#pragma once

#include <functional>

#include "talus/render/mesh_store.hpp"

namespace talus {

/// Gives the chunk at a position, or null for air. It must last until the meshing call returns.
using ChunkLookup = std::function<const Chunk*(const IVec3&)>;

enum class Caps { without, with };

ChunkQuads mesh_at(const IVec3& position, const ChunkLookup& lookup, Caps caps);

/// The voxels of `after` that are not air and differ from `before`.
Mask placed_voxels(const Chunk& before, const Chunk& after);

/// The chunks whose meshes can differ when the one at `position` is replaced.
IBox chunks_affected(const IVec3& position, const Chunk& before, const Chunk& after);

/// The step to the neighbour beyond a face.
inline IVec3 face_step(int face) {
  IVec3 step(0);
  step[normal_axis(face)] = normal_sign(face);
  return step;
}

}  // namespace talus
