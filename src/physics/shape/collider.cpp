#include "physics/shape/collider.hpp"

#include <algorithm>

namespace talus {

std::vector<IBox> merge_into_boxes(const Mask& mask) {
  if (&mask == &Mask::all()) return {voxels_of(IVec3(0))};
  std::vector<IBox> boxes;
  Mask left = mask;
  for (int row = 0; row < chunk_rows; ++row) {
    while (left.rows[row] != 0) {
      const std::uint32_t run = lowest_run(left.rows[row]);
      const IVec3 min(std::countr_zero(run), row / chunk_edge, row % chunk_edge);
      IVec3 max(std::bit_width(run), min.y + 1, min.z + 1);
      const auto holds_run = [&](int y, int z) { return (left.rows[row_index(y, z)] & run) == run; };
      const auto holds_layer = [&](int y) {
        std::uint32_t common = run;
        for (int z = min.z; z < max.z; ++z) common &= left.rows[row_index(y, z)];
        return common == run;
      };
      while (max.z < chunk_edge && holds_run(min.y, max.z)) ++max.z;
      while (max.y < chunk_edge && holds_layer(max.y)) ++max.y;
      for (int y = min.y; y < max.y; ++y) {
        for (int z = min.z; z < max.z; ++z) left.rows[row_index(y, z)] ^= run;
      }
      boxes.push_back({min, max});
    }
  }
  return boxes;
}

ChunkCollider::ChunkCollider(ChunkRef voxels) : chunk(std::move(voxels)) {
  for (const IBox& box : merge_into_boxes(chunk->solid())) {
    boxes.push_back(Box::around(box));
    bounds = bounds.merged(box);
    digest = hash_cell(hash_cell(digest, box.min), box.max);
  }
}

Collider::Collider(std::vector<Part> parts) : parts_(std::move(parts)) {
  std::ranges::sort(parts_, CellOrder(), &Part::position);
  std::vector<IVec3> cells;
  cells.reserve(parts_.size());
  for (const Part& part : parts_) cells.push_back(part.position);
  tree_ = BoxTree(cells);
  if (!parts_.empty()) tree_.fit([&](int item) { return parts_[item].bounds(); });
}

void Collider::replace(const Part& part) {
  const auto item = static_cast<int>(find(part.position) - parts_.data());
  parts_[item] = part;
  tree_.refit(item, part.bounds());
}

const Collider::Part* Collider::find(const IVec3& chunk) const {
  const auto part = std::ranges::lower_bound(parts_, chunk, CellOrder(), &Part::position);
  return part != parts_.end() && part->position == chunk ? &*part : nullptr;
}

const Mask& Collider::solid_of(const IVec3& chunk) const {
  if (const Part* part = find(chunk)) return part->shape->solid;
  return open_chunks_ && !std::ranges::binary_search(*open_chunks_, chunk, CellOrder()) ? Mask::all() : Mask::none();
}

}  // namespace talus
