#include "client/view/edit_foci.hpp"

#include "client/view/detail.hpp"

namespace talus {

void EditFoci::add(const IVec3& chunk) {
  for (int lod = TerrainStyle::cube_levels; lod < std::ssize(blocks_); ++lod) {
    const IVec3 block = chunk >> (lod + 1);
    if (std::exchange(blocks_[lod][block], levels) == levels) return;
    for_each_cell({block - 1, block + 2}, [&](const IVec3& beside) { blocks_[lod].try_emplace(beside, levels - 1); });
    ++revision_;
  }
}

bool EditFoci::follow(const EditedChunks& earlier, const EditedChunks& edited) {
  const std::uint64_t before = revision_;
  bool any_undone = false;
  edited.for_each_difference(earlier, [&](const IVec3& chunk) {
    any_undone = any_undone || edited.find(chunk) == nullptr;
    add(chunk);
  });
  if (any_undone) {
    blocks_ = {};
    ++revision_;
    edited.for_each([&](const IVec3& chunk, const EditedChunkRef&) { add(chunk); });
  }
  return revision_ != before;
}

int EditFoci::extra_levels(const IVec3& block, int lod) const {
  const auto found = blocks_[lod].find(block);
  return found != blocks_[lod].end() ? found->second : 0;
}

}  // namespace talus
