#pragma once

#include <array>
#include <unordered_map>

#include "talus/render/detail/far_terrain.hpp"
#include "talus/world/edited_chunk.hpp"

namespace talus {

/// Where the far terrain gets extra detail because it was edited, so that a crater or a building is seen from afar.
class EditFoci {
 public:
  static constexpr int levels = 2;

  /// Returns whether any block's extra levels changed.
  bool follow(const EditedChunks& earlier, const EditedChunks& edited);
  /// `levels` for a block that holds an edit, and one less beside it. None among the levels that have cubes.
  int extra_levels(const IVec3& block, int lod) const;
  std::uint64_t revision() const { return revision_; }

 private:
  void add(const IVec3& chunk);

  std::array<std::unordered_map<IVec3, int, CellHash>, FarTerrain::max_lod + 1> blocks_;
  std::uint64_t revision_ = 0;
};

}  // namespace talus
