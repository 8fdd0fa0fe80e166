#pragma once

#include <span>
#include <vector>

#include "client/view/coarse_edits.hpp"
#include "client/view/detail.hpp"
#include "client/view/mesh_queue.hpp"
#include "talus/render/detail/far_terrain.hpp"

namespace talus {

struct MeshOrder {
  IVec3 chunk;
  bool fluid_only = false;
};

/// The terrain at one moment, at every detail level. A copy goes to each job.
struct TerrainSource {
  FarWorld world;
  TerrainStyle style;
  std::shared_ptr<GeneratedChunks> generated;
  std::shared_ptr<const EditedChunks> edited;
  std::shared_ptr<const Palette> palette;
  std::shared_ptr<CoarseEdits> coarse = std::make_shared<CoarseEdits>();
  IBox edited_bounds;  ///< Around the chunks of `edited`.

  /// Meshes neighbouring chunks of one level, or plans their nets, or both, as the style asks. Only what the level
  /// leaves in doubt is generated, and chunks with nothing to draw are left out.
  std::vector<MeshedChunk> mesh(std::span<const MeshOrder> orders, int lod) const;

  /// The edited chunks that lie in some cells of a level.
  std::vector<EditedChunks::Entry> edits_in(const IBox& cells, int lod) const;
  /// The metres within which a class of props is drawn.
  double prop_reach(const gen::PropClass& props) const;
};

}  // namespace talus
