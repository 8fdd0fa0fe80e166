#include "gen/stamp.hpp"

#include <algorithm>

namespace talus::gen {

Result<Stamp> Stamp::make(const VoxelModel& model, const std::string& material, Palette& palette, Hasher& digest) {
  auto voxels = add_swatches(model, material, palette);
  TALUS_TRY(voxels);
  std::vector<ModelCell> cells;
  for (const ModelCell& cell : model.parts[0].cells) {
    if (is_solid((*voxels)[cell.swatch()]))
      cells.push_back(ModelCell::of(cell.place() - model.bounds.min, cell.swatch()));
  }
  Hasher own;
  own.bytes(cells.data(), cells.size() * sizeof(ModelCell));
  for (const Voxel voxel : *voxels) own(palette[voxel].material, palette[voxel].look);

  Stamp stamp;
  digest(stamp.digest_ = own.digest());
  stamp.size_ = model.bounds.size();
  for (int side = max_component(stamp.size_); side > 0; side /= 2) {
    const auto chunks = place_in_chunks(cells, *voxels, IVec3(0));
    TALUS_TRY(chunks);
    stamp.levels_.push_back(chunks_from(*chunks));
    for (ModelCell& cell : cells) cell = ModelCell::of(cell.place() / 2, cell.swatch());
    sort_cells(cells);
  }
  return stamp;
}

// The origin is on a corner of cells, so that they line up with voxels of their own size.
Op Stamp::op(double cell) const {
  const DVec3 half = DVec3(size_) * (cell / 2);
  return {.center = half - DVec3(IVec3(size_.x / 2, 0, size_.z / 2)) * cell, .half = half, .stamp = this};
}

ChunkRef Stamp::draw(const Op& op, const ChunkRef& chunk, const IVec3& position, double voxel_size) const {
  double cell = 2 * op.half.y / size_.y;
  std::size_t level = 0;
  for (; level + 1 < levels_.size() && cell * 1.4 < voxel_size; ++level) cell *= 2;
  const Yaw back{op.yaw.cos, -op.yaw.sin};
  const IBox near = voxels_touching(op.bounds().grown(cell), voxel_size).intersection(voxels_of(position));

  // A turned or small cell may hold no voxel's centre, but always one of these, so that a pole is not lost.
  constexpr std::array<DVec3, 5> samples{
      {{0.5, 0.5, 0.5}, {0.25, 0.25, 0.25}, {0.75, 0.75, 0.25}, {0.25, 0.75, 0.75}, {0.75, 0.25, 0.75}}};
  const bool lines_up = op.yaw.cos * op.yaw.sin == 0 && cell > 0.999 * voxel_size;
  std::vector<Placement> placements;
  IVec3 source_at(-1);
  const ChunkRef* source = nullptr;
  for_each_cell(near, [&](const IVec3& voxel) {
    Voxel found = air;
    for (std::size_t i = 0; i < (lines_up ? 1 : samples.size()) && found == air; ++i) {
      const IVec3 place(glm::floor((back.turn((DVec3(voxel) + samples[i]) * voxel_size - op.center) + op.half) / cell));
      if (chunk_of(place) != source_at) source = levels_[level].find(source_at = chunk_of(place));
      found = source != nullptr ? (*source)->at(within_chunk(place)) : air;
    }
    if (found != air) placements.emplace_back(voxel_index(within_chunk(voxel)), found);
  });
  return placements.empty() ? chunk : chunk->with(placements);
}

}  // namespace talus::gen
