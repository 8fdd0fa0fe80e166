#include "talus/world/model.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "talus/world/detail/region.hpp"
#include "talus/world/world.hpp"

namespace talus {
namespace {

// Stable, by 12 bits of the key at a time.
void radix_sort(std::vector<ModelCell>& cells) {
  constexpr int digit_bits = 12;
  std::vector<ModelCell> spare(cells.size());
  for (int shift = 0; shift < 48; shift += digit_bits) {
    const auto digit = [&](const ModelCell& cell) { return cell.key() >> shift & ((1 << digit_bits) - 1); };
    std::vector<std::size_t> starts(1 << digit_bits);
    for (const ModelCell& cell : cells) ++starts[digit(cell)];
    std::size_t total = 0;
    for (std::size_t& start : starts) total += std::exchange(start, total);
    for (const ModelCell& cell : cells) spare[starts[digit(cell)]++] = cell;
    cells.swap(spare);
  }
}

}  // namespace

std::size_t VoxelModel::voxel_count() const {
  std::size_t count = 0;
  for (const Part& part : parts) count += part.cells.size();
  return count;
}

void sort_cells(std::vector<ModelCell>& cells) {
  constexpr std::size_t few = 2048;
  if (!std::ranges::is_sorted(cells, {}, &ModelCell::key))
    cells.size() < few ? void(std::ranges::stable_sort(cells, {}, &ModelCell::key)) : radix_sort(cells);
  const auto same_place = [](const ModelCell& a, const ModelCell& b) { return a.key() == b.key(); };
  cells.erase(cells.begin(), std::unique(cells.rbegin(), cells.rend(), same_place).base());
}

std::vector<bool> VoxelModel::used_swatches() const {
  std::vector<bool> used(swatches.size());
  for (const Part& part : parts) {
    for (const ModelCell& cell : part.cells) used[cell.swatch()] = true;
  }
  return used;
}

Result<std::vector<Voxel>> add_swatches(const VoxelModel& model, const std::string& material, Palette& palette) {
  const std::vector<bool> used = model.used_swatches();
  std::vector<Voxel> voxels(used.size(), air);
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    const Swatch& swatch = model.swatches[i];
    const Result<Voxel> voxel =
        palette.materials().find(material.empty() ? swatch.material : material).and_then([&](MaterialId id) {
          // Fluids are told apart by their entries, and water must mix with the world's.
          return palette.materials()[id].fluid ? palette.plain(id) : palette.add(id, swatch.look);
        });
    TALUS_TRY(voxel);
    voxels[i] = *voxel;
  }
  return voxels;
}

Result<std::vector<ChunkPlacements>> place_in_chunks(std::span<const ModelCell> cells, std::span<const Voxel> voxels,
                                                     const IVec3& shift) {
  std::vector<ChunkPlacements> chunks;
  std::unordered_map<IVec3, std::size_t, CellHash> index_of;
  std::size_t current = 0;
  for (const ModelCell& cell : cells) {
    if (voxels[cell.swatch()] == air) continue;
    const IVec3 place = cell.place() + shift;
    if (chunks.empty() || chunks[current].chunk != chunk_of(place)) {
      current = index_of.try_emplace(chunk_of(place), chunks.size()).first->second;
      if (current == max_model_chunks)
        return fail("the model is spread over more than the limit of {} chunks of 32³ voxels", max_model_chunks);
      if (current == chunks.size()) chunks.push_back({chunk_of(place)});
    }
    chunks[current].placements.emplace_back(voxel_index(within_chunk(place)), voxels[cell.swatch()]);
  }
  std::ranges::sort(chunks, CellOrder(), &ChunkPlacements::chunk);
  return chunks;
}

ChunkMap chunks_from(std::span<const ChunkPlacements> chunks) {
  ChunkMap map;
  for (const auto& [position, placements] : chunks) map.set(position, Chunk::uniform(air)->with(placements));
  return map;
}

Result<VoxelModel> copy_model(const World& world, const Shape& shape) {
  const Region region(shape, world.voxel_size());
  const IBox box = region.bounds().intersection(world.occupied_bounds());
  if (!box.empty() && max_component(box.size()) > max_model_side)
    return fail("a model is at most {} voxels long, not {}", max_model_side, max_component(box.size()));
  VoxelModel model{.parts = {{}}, .cell_size = world.voxel_size()};
  std::vector<ModelCell>& cells = model.parts[0].cells;
  std::map<Voxel, std::size_t> swatch_of;
  bool too_many = false;
  region.for_each_chunk(box, [&](const IVec3& position, const Mask& held) {
    const ChunkRef chunk = too_many ? Chunk::uniform(air) : world.chunk(terrain_id, position);
    for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
      Mask mask = chunk->mask_of_entry(entry);
      mask &= held;
      too_many |= cells.size() + mask.count() > max_model_voxels;
      if (too_many || !mask.any()) continue;
      const Voxel voxel = world.palette().sound(chunk->entries()[entry]);
      const auto [known, is_new] = swatch_of.try_emplace(voxel, model.swatches.size());
      if (is_new) model.swatches.push_back({world.palette().material(voxel).name, world.palette()[voxel].look});
      const IVec3 shift = chunk_origin(position) - box.min;
      mask.for_each([&](const IVec3& local) { cells.push_back(ModelCell::of(local + shift, known->second)); });
      model.bounds = model.bounds.merged(mask.bounds().moved(shift));
    }
  });
  if (too_many) return fail("the shape holds more than the limit of {} voxels for a model", max_model_voxels);
  sort_cells(cells);
  return model;
}

}  // namespace talus
