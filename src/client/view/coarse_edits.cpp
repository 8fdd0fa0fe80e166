#include "client/view/coarse_edits.hpp"

#include <algorithm>
#include <map>

#include "client/view/chunk_quads.hpp"

namespace talus {
namespace {

constexpr Voxel as_generated = non_solid_bit;  // No palette has this entry.

struct Tally {
  int placed = 0;
  int removed = 0;
  int remaining = 0;
  Voxel top = air;  // The highest of those placed.

  void add(const Tally& above) {
    placed += above.placed;
    removed += above.removed;
    remaining += above.remaining;
    if (above.top != air) top = above.top;
  }

  // Half a line of voxels through the cell is enough, so that a thin tower is seen from afar.
  Voxel verdict(int lod) const {
    if (2 * placed >= 1 << lod) return top;
    return removed >= remaining ? air : as_generated;
  }
};

// The cells of level `lod` that one chunk of level 0 covers.
IBox cells_at(int lod) { return {IVec3(0), IVec3(chunk_edge >> lod)}; }

std::size_t cell_index(const IVec3& cell, int lod) {
  const int edge = chunk_edge >> lod;
  return (cell.y * edge + cell.z) * edge + cell.x;
}

std::vector<Tally> tally_level_one(const Chunk& generated, const Chunk& edited) {
  std::vector<Tally> tallies(chunk_volume / 8);
  const auto tally_of = [&](const IVec3& voxel) -> Tally& { return tallies[cell_index(voxel >> 1, 1)]; };
  placed_voxels(generated, edited).for_each([&](const IVec3& voxel) {
    tally_of(voxel).add({.placed = 1, .top = edited.at(voxel)});
  });
  Mask(generated.filled()).remove(edited.filled()).for_each([&](const IVec3& voxel) { ++tally_of(voxel).removed; });
  edited.filled().for_each([&](const IVec3& voxel) { ++tally_of(voxel).remaining; });
  return tallies;
}

}  // namespace

struct CoarseEdits::Patch {
  Patch(const Chunk& generated, const EditedChunkRef& edited) : source(edited) {
    std::vector<Tally> tallies = tally_level_one(generated, *edited->peek().chunk);
    for (int lod = 1; lod <= chunk_shift; ++lod) {
      std::vector<Tally> coarser((tallies.size() + 7) / 8);
      for_each_cell(cells_at(lod), [&](const IVec3& cell) {
        const Tally& tally = tallies[cell_index(cell, lod)];
        levels[lod - 1].push_back(tally.verdict(lod));
        coarser[cell_index(cell >> 1, lod + 1)].add(tally);
      });
      tallies = std::move(coarser);
    }
  }

  std::weak_ptr<const EditedChunk> source;
  std::array<std::vector<Voxel>, chunk_shift> levels;  // From level 1.
};

std::shared_ptr<const CoarseEdits::Patch> CoarseEdits::patch_for(GeneratedChunks& generated,
                                                                 const EditedChunks::Entry& edit) {
  {
    const std::scoped_lock lock(mutex_);
    const auto known = patches_.find(edit.position);
    if (known != patches_.end() && known->second->source.lock() == edit.chunk) return known->second;
  }
  auto patch = std::make_shared<const Patch>(*generated.chunk(edit.position), edit.chunk);
  const std::scoped_lock lock(mutex_);
  return patches_[edit.position] = std::move(patch);
}

ChunkRef CoarseEdits::apply(GeneratedChunks& generated, const IVec3& position, int lod,
                            std::span<const EditedChunks::Entry> edits) {
  // Where a voxel is larger than a chunk, one chunk can fill it and cannot empty it.
  const int patch_lod = std::min(lod, chunk_shift);
  std::map<Voxel, Mask> paints;
  for (const EditedChunks::Entry& edit : edits) {
    const std::shared_ptr<const Patch> patch = patch_for(generated, edit);
    const IVec3 origin = within_chunk(chunk_origin(edit.position) >> lod);
    for_each_cell(cells_at(patch_lod), [&](const IVec3& cell) {
      const Voxel voxel = patch->levels[patch_lod - 1][cell_index(cell, patch_lod)];
      if (voxel != as_generated && (voxel != air || lod == patch_lod)) paints[voxel].set(origin + cell);
    });
  }
  ChunkRef chunk = generated.chunk(position, lod);
  for (const auto& [voxel, where] : paints) chunk = chunk->painted(where, voxel);
  return chunk;
}

}  // namespace talus
