#pragma once

#include <array>

#include "client/view/mesh_queue.hpp"
#include "talus/render/detail/far_terrain.hpp"

namespace talus {

/// A block is 2³ chunks.
inline int index_in_block(const IVec3& chunk) { return (chunk.x & 1) | (chunk.y & 1) << 1 | (chunk.z & 1) << 2; }
inline int bit_in_block(const IVec3& chunk) { return 1 << index_in_block(chunk); }
inline IBox chunks_in(const IVec3& block) { return {block * 2, block * 2 + 2}; }

/// The nets of one block, and those that the GPU is making to replace them.
class BlockNets {
 public:
  /// Hands over the plans that are still in `meshes`. Returns whether all that were ever handed over have been made.
  bool make(FarTerrain& terrain, std::span<MeshedChunk> meshes, bool urgent);
  void cancel() { coming_.clear(); }
  /// Replaces the nets of `chunks`, a bit for each, by those that were made or by nothing. Returns the chunks that
  /// found no room, which keep what they had.
  unsigned take_in(unsigned chunks);

  /// Null if it has none.
  FarMesh* at(const IVec3& chunk) const { return nets_[index_in_block(chunk)].get(); }

 private:
  std::array<std::shared_ptr<FarMesh>, 8> nets_;
  std::vector<std::pair<int, std::shared_ptr<FarMesh>>> coming_;
};

}  // namespace talus
