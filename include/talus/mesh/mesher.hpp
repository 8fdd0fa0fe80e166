#pragma once

#include <array>
#include <span>
#include <vector>

#include "talus/mesh/quad.hpp"
#include "talus/world/chunk.hpp"

namespace talus {

/// A chunk and the 26 around it. It owns none of them, and null stands for air.
struct Neighbourhood {
  std::array<const Chunk*, 27> chunks{};

  /// Each component of `offset` is -1, 0 or 1.
  const Chunk*& operator[](const IVec3& offset) { return chunks[index(offset)]; }
  const Chunk* operator[](const IVec3& offset) const { return chunks[index(offset)]; }
  static int index(const IVec3& offset) { return 13 + offset.x + 3 * offset.z + 9 * offset.y; }
};

struct ChunkMesh {
  std::vector<Quad> quads;                                 ///< Grouped by face, in no fixed order within a group.
  std::array<std::uint32_t, face_count + 1> face_begin{};  ///< Where each group starts; the last is the total.

  std::span<const Quad> facing(int face) const {
    return std::span(quads).subspan(face_begin[face], face_begin[face + 1] - face_begin[face]);
  }
};

/// Replaces `mesh` with the visible faces of the middle chunk, reusing its memory. A solid voxel shows against any that
/// is not solid, and the others show against air. Only solid voxels occlude ambient light. Faces merge where they have
/// the same voxel and merging leaves the interpolated light as it was. Any number of threads may call this at once.
void mesh_chunk(const Neighbourhood& around, ChunkMesh& mesh);

}  // namespace talus
