#pragma once

#include <map>
#include <vector>

#include "talus/world/world.hpp"

namespace talus {

/// Collects writes to one volume, to make them a chunk at a time. Of two to one cell, the later wins.
class Batch {
 public:
  Batch() = default;
  explicit Batch(VolumeId volume) : volume_(volume) {}

  void add(const IVec3& chunk, std::vector<Placement> more) {
    std::vector<Placement>& earlier = placements(chunk);
    if (earlier.empty()) std::swap(earlier, more);
    earlier.insert(earlier.end(), more.begin(), more.end());
  }

  void set(const IVec3& cell, Voxel voxel) {
    placements(chunk_of(cell)).push_back({static_cast<std::uint16_t>(voxel_index(within_chunk(cell))), voxel});
  }

  /// Writes and forgets them. Adds each write to `made`, if given.
  void commit(World& world, std::vector<Change>* made = nullptr) {
    for (const auto& [position, placements] : chunks_) {
      ChunkRef before = made != nullptr ? world.chunk(volume_, position) : nullptr;
      world.write(volume_, position, placements);
      if (made != nullptr)
        made->push_back({volume_, position, voxels_of(position), std::move(before), world.chunk(volume_, position)});
    }
    chunks_.clear();
    last_ = nullptr;
  }

 private:
  std::vector<Placement>& placements(const IVec3& chunk) {
    if (last_ == nullptr || chunk != last_position_) {
      last_position_ = chunk;
      last_ = &chunks_[chunk];
    }
    return *last_;
  }

  VolumeId volume_ = terrain_id;
  std::map<IVec3, std::vector<Placement>, CellOrder> chunks_;
  IVec3 last_position_{0};
  std::vector<Placement>* last_ = nullptr;
};

}  // namespace talus
