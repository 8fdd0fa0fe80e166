#include "elements/masks.hpp"

#include <algorithm>

namespace talus {
namespace {

void add_differing_bits(Mask& sum, const Mask& a, const Mask& b) {
  for (int row = 0; row < chunk_rows; ++row) sum.rows[row] |= a.rows[row] ^ b.rows[row];
}

// The voxels of the next chunk along `step` that share a face with one of `voxels`.
Mask across_face(const Mask& voxels, const IVec3& step) {
  constexpr int last = chunk_edge - 1;
  Mask across;
  if (step.x != 0) {
    for (int row = 0; row < chunk_rows; ++row)
      across.rows[row] = step.x > 0 ? voxels.rows[row] >> last : voxels.rows[row] << last;
    return across;
  }
  const int from = step.y + step.z > 0 ? last : 0;
  for (int i = 0; i < chunk_edge; ++i) {
    if (step.y != 0) across.rows[row_index(last - from, i)] = voxels.rows[row_index(from, i)];
    if (step.z != 0) across.rows[row_index(i, last - from)] = voxels.rows[row_index(i, from)];
  }
  return across;
}

}  // namespace

Mask changed_voxels(const Change& change) {
  const Chunk& before = *change.before;
  const Chunk& after = *change.after;
  const auto plane = [](const Chunk& chunk, std::size_t index) -> const Mask& {
    return index < chunk.planes().size() ? chunk.planes()[index] : Mask::none();
  };
  Mask changed;
  add_differing_bits(changed, before.filled(), after.filled());
  for (std::size_t index = 0; index < std::max(before.planes().size(), after.planes().size()); ++index)
    add_differing_bits(changed, plane(before, index), plane(after, index));
  // That is the answer wherever an index still means what it did.
  for (std::size_t entry = 0; entry < before.entries().size(); ++entry) {
    const Voxel voxel = before.entries()[entry];
    if (entry < after.entries().size() && after.entries()[entry] == voxel) continue;
    Mask were = before.mask_of_entry(entry);
    changed |= were;
    changed.remove(were &= after.mask_of(voxel));
  }
  return changed;
}

void for_each_touched(const IVec3& chunk, const Mask& voxels,
                      const std::function<void(const IVec3&, const Mask&)>& visit) {
  const IBox bounds = voxels.bounds();
  if (bounds.empty()) return;
  Mask grown;
  for (int y = bounds.min.y; y < bounds.max.y; ++y) {
    for (int z = bounds.min.z; z < bounds.max.z; ++z) {
      const std::uint32_t row = voxels.rows[row_index(y, z)];
      if (row == 0) continue;
      grown.rows[row_index(y, z)] |= row | row << 1 | row >> 1;
      grown.rows[row_index(std::max(y - 1, 0), z)] |= row;
      grown.rows[row_index(std::min(y + 1, chunk_edge - 1), z)] |= row;
      grown.rows[row_index(y, std::max(z - 1, 0))] |= row;
      grown.rows[row_index(y, std::min(z + 1, chunk_edge - 1))] |= row;
    }
  }
  visit(chunk, grown);
  for (const IVec3& step : face_steps) {
    if (!voxels_of(IVec3(0)).contains(bounds.moved(step))) visit(chunk + step, across_face(voxels, step));
  }
}

}  // namespace talus
