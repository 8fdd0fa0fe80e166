#include "client/view/coarse_edits.hpp"

#include <algorithm>
#include <map>

#include "client/view/chunk_quads.hpp"
#include "talus/render/detail/far_terrain.hpp"

namespace talus {
namespace {

constexpr Voxel as_generated = non_solid_bit;  // No palette has this entry.

struct Tally {
  int placed = 0;  // These four count solid voxels.
  int built = 0;   // Those placed where none was.
  int removed = 0;
  int remaining = 0;
  int wet = 0;
  int surface = 0;   // The top of the fluid, in levels of fill above the chunk's floor.
  Voxel look = air;  // Of those placed, roughly the one that shows most,
  int showing = 0;   // and how many of it are open to the air.
  Voxel fluid = air;

  void add(const Tally& above) {
    placed += above.placed;
    built += above.built;
    removed += above.removed;
    remaining += above.remaining;
    wet += above.wet;
    surface = std::max(surface, above.surface);
    if (above.look == look) {
      showing += above.showing;
    } else if (above.look != air && above.showing >= showing) {
      look = above.look;
      showing = above.showing;
    }
    if (above.fluid != air) fluid = above.fluid;
  }

  // Half a line of voxels through the cell is enough, so that a thin tower is seen from afar.
  Voxel solid_verdict(int lod) const {
    if (2 * built >= 1 << lod) return look;
    if (removed >= remaining) return air;
    return 2 * placed >= 1 << lod ? look : as_generated;
  }

  // For the cell at height `y`. A few drops do not fill it.
  Voxel fluid_verdict(int y, int lod, const Palette& palette) const {
    const int fill = std::max((surface >> lod) - y * Condition::full_fill, 1);
    if (wet == 0 || 3 * (wet + remaining) * Condition::full_fill < fill << (3 * lod)) return air;
    for (auto lack = static_cast<std::uint8_t>(Condition::full_fill - fill); lack > 0; --lack) {
      if (const std::optional<Voxel> entry = palette.find(fluid, {.lack = lack})) return *entry;
    }
    return palette.sound(fluid);
  }
};

struct Verdict {
  Voxel solid;
  Voxel fluid;
};

// The cells of level `lod` that one chunk of level 0 covers.
IBox cells_at(int lod) { return {IVec3(0), IVec3(chunk_edge >> lod)}; }

std::size_t cell_index(const IVec3& cell, int lod) {
  const int edge = chunk_edge >> lod;
  return (cell.y * edge + cell.z) * edge + cell.x;
}

void count_into(std::vector<Tally>& tallies, const Mask& mask, int Tally::* count) {
  for_each_cell({IVec3(0), {1, chunk_edge / 2, chunk_edge / 2}}, [&](const IVec3& start) {
    std::array<std::uint32_t, 2> sums{};  // Four bits a cell: the even cells of the row, then the odd ones.
    for (int i = 0; i < 4; ++i) {
      const std::uint32_t row = mask.rows[row_index(2 * start.y + i / 2, 2 * start.z + i % 2)];
      const std::uint32_t pairs = (row & 0x55555555) + (row >> 1 & 0x55555555);
      sums[0] += pairs & 0x33333333;
      sums[1] += pairs >> 2 & 0x33333333;
    }
    if (sums[0] == 0 && sums[1] == 0) return;
    Tally* tally = &tallies[cell_index(start, 1)];
    for (int x = 0; x < chunk_edge / 2; ++x) tally[x].*count = static_cast<int>(sums[x % 2] >> (x / 2 * 4) & 15);
  });
}

void tally_fluid(std::vector<Tally>& tallies, const Chunk& edited, const Palette& palette) {
  const Mask wet = Mask(edited.filled()).remove(edited.solid());
  count_into(tallies, wet, &Tally::wet);
  for (std::size_t entry = 0; entry < edited.entries().size(); ++entry) {
    const Voxel voxel = edited.entries()[entry];
    if (is_solid(voxel)) continue;
    // Only the highest of a cell's voxels can hold its surface.
    Mask tops = edited.mask_of_entry(entry);
    for (int row = 0; row < chunk_rows; ++row) {
      if (row / chunk_edge % 2 == 0) tops.rows[row] &= ~wet.rows[row + chunk_edge];
      tops.rows[row] = (tops.rows[row] | tops.rows[row] >> 1) & 0x55555555;
    }
    const int fill = palette[voxel].condition.fill();
    tops.for_each([&](const IVec3& at) {
      Tally& tally = tallies[cell_index(at >> 1, 1)];
      tally.surface = std::max(tally.surface, at.y * Condition::full_fill + fill);
      tally.fluid = voxel;
    });
  }
}

// The voxels with a solid on all six sides. What is beyond the chunk counts as solid.
Mask enclosed_in(const Mask& solid) {
  const auto row = [&](int y, int z) { return ((y | z) & -chunk_edge) != 0 ? ~0U : solid.rows[row_index(y, z)]; };
  Mask enclosed;
  for (int y = 0; y < chunk_edge; ++y) {
    for (int z = 0; z < chunk_edge; ++z) {
      enclosed.rows[row_index(y, z)] = (row(y, z) << 1 | 1U) & (row(y, z) >> 1 | 1U << 31) & row(y - 1, z) &
                                       row(y + 1, z) & row(y, z - 1) & row(y, z + 1);
    }
  }
  return enclosed;
}

std::vector<Tally> tally_level_one(const Chunk& generated, const Chunk& edited, const Palette& palette) {
  std::vector<Tally> tallies(chunk_volume / 8);
  const Mask enclosed = enclosed_in(edited.solid());
  placed_voxels(generated, edited).for_each([&](const IVec3& voxel) {
    Tally& tally = tallies[cell_index(voxel >> 1, 1)];
    const bool shows = !enclosed.test(voxel);
    tally.add({.placed = 1, .look = shows || tally.look == air ? edited.at(voxel) : air, .showing = shows ? 1 : 0});
  });
  count_into(tallies, Mask(generated.solid()).remove(edited.solid()), &Tally::removed);
  count_into(tallies, Mask(edited.solid()).remove(generated.solid()), &Tally::built);
  count_into(tallies, edited.solid(), &Tally::remaining);
  if (edited.may_hold_passable()) tally_fluid(tallies, edited, palette);
  return tallies;
}

// What was built within a cell that is larger than a chunk.
struct Pile {
  IBox chunks;
  Voxel top = air;
};

void add_exact_samples(const Chunk& generated, const EditedChunks::Entry& edit, const IBox& cube,
                       std::vector<Voxel>& samples) {
  const ChunkRef edited = edit.chunk->chunk();
  const Mask placed = placed_voxels(generated, *edited);
  for_each_cell(cube.intersection(voxels_of(edit.position)), [&](const IVec3& sample) {
    const IVec3 local = within_chunk(sample);
    samples[sample_index(cube, sample)] =
        (edited->solid().test(local) ? edited->at(local) : air) | (placed.test(local) ? 0 : GridSource::emptied);
  });
}

}  // namespace

struct CoarseEdits::Patch {
  Patch(const Chunk& generated, const EditedChunkRef& edited, const Palette& palette) : source(edited) {
    std::vector<Tally> tallies = tally_level_one(generated, *edited->peek().chunk, palette);
    for (int lod = 1; lod <= chunk_shift; ++lod) {
      std::vector<Tally> coarser((tallies.size() + 7) / 8);
      for_each_cell(cells_at(lod), [&](const IVec3& cell) {
        const Tally& tally = tallies[cell_index(cell, lod)];
        levels[lod - 1].push_back({tally.solid_verdict(lod), tally.fluid_verdict(cell.y, lod, palette)});
        coarser[cell_index(cell >> 1, lod + 1)].add(tally);
      });
      tallies = std::move(coarser);
    }
    is_built = 2 * tallies[0].built >= chunk_edge;
  }

  std::weak_ptr<const EditedChunk> source;
  std::array<std::vector<Verdict>, chunk_shift> levels;  // From level 1.
  bool is_built = false;
};

std::shared_ptr<const CoarseEdits::Patch> CoarseEdits::patch_for(GeneratedChunks& generated, const Palette& palette,
                                                                 const EditedChunks::Entry& edit) {
  {
    const std::scoped_lock lock(mutex_);
    const auto known = patches_.find(edit.position);
    if (known != patches_.end() && known->second->source.lock() == edit.chunk) return known->second;
  }
  auto patch = std::make_shared<const Patch>(*generated.chunk(edit.position), edit.chunk, palette);
  const std::scoped_lock lock(mutex_);
  return patches_[edit.position] = std::move(patch);
}

ChunkRef CoarseEdits::apply(GeneratedChunks& generated, const Palette& palette, const IVec3& position, int lod,
                            std::span<const EditedChunks::Entry> edits) {
  // Where a voxel is larger than a chunk, one chunk can fill it and cannot empty it.
  const int patch_lod = std::min(lod, chunk_shift);
  ChunkRef chunk = generated.chunk(position, lod);
  std::map<Voxel, Mask> paints;
  for (const EditedChunks::Entry& edit : edits) {
    const std::shared_ptr<const Patch> patch = patch_for(generated, palette, edit);
    const IVec3 origin = within_chunk(chunk_origin(edit.position) >> lod);
    for_each_cell(cells_at(patch_lod), [&](const IVec3& cell) {
      const auto [solid, fluid] = patch->levels[patch_lod - 1][cell_index(cell, patch_lod)];
      const IVec3 at = origin + cell;
      if (is_solid(solid)) return paints[solid].set(at);
      if (lod > patch_lod || (solid == as_generated && chunk->solid().test(at))) return;
      if (fluid != air || chunk->filled().test(at)) paints[fluid].set(at);
    });
  }
  for (const auto& [voxel, where] : paints) chunk = chunk->painted(where, voxel);
  return chunk;
}

std::vector<Voxel> CoarseEdits::samples(GeneratedChunks& generated, const Palette& palette, const IBox& cube, int lod,
                                        std::span<const EditedChunks::Entry> edits) {
  std::vector<Voxel> samples;
  std::map<IVec3, Pile, CellOrder> piles;
  for (const EditedChunks::Entry& edit : edits) {
    const IVec3 origin = chunk_origin(edit.position) >> lod;
    const int patch_lod = std::min(lod, chunk_shift);
    const IBox cells = cells_at(patch_lod).moved(origin).intersection(cube);
    if (cells.empty()) continue;
    samples.resize(static_cast<std::size_t>(cube.size().x) * cube.size().y * cube.size().z);
    if (lod == 0) {
      add_exact_samples(*generated.chunk(edit.position), edit, cube, samples);
      continue;
    }
    const std::shared_ptr<const Patch> patch = patch_for(generated, palette, edit);
    if (lod > patch_lod && patch->is_built) {
      Pile& pile = piles[origin];
      if (pile.chunks.empty() || edit.position.y + 1 >= pile.chunks.max.y) pile.top = patch->levels.back()[0].solid;
      pile.chunks = pile.chunks.merged({edit.position, edit.position + 1});
    }
    // A large cell's sample lies in the first of its chunks.
    if (lod > patch_lod && (patch->is_built || origin * (1 << (lod - patch_lod)) != edit.position)) continue;
    for_each_cell(cells, [&](const IVec3& cell) {
      const Voxel solid = patch->levels[patch_lod - 1][cell_index(cell - origin, patch_lod)].solid;
      if (solid != as_generated) samples[sample_index(cube, cell)] = solid == air ? GridSource::emptied : solid;
    });
  }
  for (const auto& [cell, pile] : piles) {
    if (2 * max_component(pile.chunks.size()) >= 1 << (lod - chunk_shift)) samples[sample_index(cube, cell)] = pile.top;
  }
  return samples;
}

}  // namespace talus
