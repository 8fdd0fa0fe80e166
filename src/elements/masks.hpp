#pragma once

#include <array>
#include <functional>
#include <map>

#include "talus/world/fluids.hpp"
#include "talus/world/system.hpp"

namespace talus {

/// +x, -x, +y, -y, +z, -z.
inline constexpr std::array<IVec3, 6> face_steps{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
inline constexpr IVec3 one_up(0, 1, 0);

/// Voxels, by chunk.
using VoxelSet = std::map<IVec3, Mask, CellOrder>;

/// The voxels of a chunk that pass `test`.
template <class Test>
Mask voxels_passing(const Chunk& chunk, const Test& test) {
  Mask found;
  for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
    if (test(chunk.entries()[entry])) found |= chunk.mask_of_entry(entry);
  }
  return found;
}

Mask changed_voxels(const Change& change);

/// Calls `visit(chunk, mask)` with some voxels of a chunk and all that share a face with one.
void for_each_touched(const IVec3& chunk, const Mask& voxels,
                      const std::function<void(const IVec3&, const Mask&)>& visit);

/// Visits a map by chunk in its order, with `visit_value(value)` for each of its values.
template <class Map, class VisitValue>
void visit_map(StateVisitor& visitor, Map& map, const VisitValue& visit_value) {
  std::vector<typename Map::key_type> keys;
  keys.reserve(map.size());
  for (const auto& entry : map) keys.push_back(entry.first);
  visitor.list(keys);
  if (visitor.loading()) map.clear();
  for (const auto& key : keys) visit_value(map[key]);
}

inline void visit_voxel_set(StateVisitor& visitor, VoxelSet& voxels) {
  visit_map(visitor, voxels, [&](Mask& mask) { visitor(mask.rows); });
}

}  // namespace talus
