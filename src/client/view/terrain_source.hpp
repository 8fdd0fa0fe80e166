#pragma once

#include <span>
#include <vector>

#include "client/view/coarse_edits.hpp"
#include "client/view/mesh_queue.hpp"

namespace talus {

struct MeshOrder {
  IVec3 chunk;
  bool fluid_only = false;
};

/// The terrain at one moment, at every detail level. A copy goes to each job.
struct TerrainSource {
  std::shared_ptr<GeneratedChunks> generated;
  std::shared_ptr<const EditedChunks> edited;
  std::shared_ptr<const Palette> palette;
  std::shared_ptr<CoarseEdits> coarse;

  /// Meshes neighbouring chunks of one level, generating only what the column bounds leave in doubt. Those with no
  /// quads are left out.
  std::vector<MeshedChunk> mesh(std::span<const MeshOrder> orders, int lod) const;
};

}  // namespace talus
