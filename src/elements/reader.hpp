#pragma once

#include <array>

#include "talus/world/world.hpp"

namespace talus {

/// Reads many nearby voxels of one volume quickly. The volume must not change while it exists.
class Reader {
 public:
  explicit Reader(const World& world, VolumeId volume = terrain_id) : world_(world), volume_(volume) {}

  const World& world() const { return world_; }

  /// The reference lasts until the next call.
  const Chunk& chunk(const IVec3& position) {
    Slot& slot = slots_[(position.x & 3) | (position.z & 3) << 2 | (position.y & 3) << 4];
    if (slot.position != position || !slot.chunk) slot = {position, world_.chunk(volume_, position)};
    return *slot.chunk;
  }
  Voxel at(const IVec3& cell) { return chunk(chunk_of(cell)).at(within_chunk(cell)); }
  bool filled(const IVec3& cell) { return chunk(chunk_of(cell)).filled().test(within_chunk(cell)); }

  /// The fluid in a cell, or air.
  Voxel fluid(const IVec3& cell) {
    const Chunk& holder = chunk(chunk_of(cell));
    const IVec3 local = within_chunk(cell);
    if (!holder.filled().test(local) || holder.solid().test(local)) return air;
    const Voxel voxel = holder.at(local);
    return world_.palette().material(voxel).fluid ? voxel : air;
  }
  /// The levels of fluid in a cell.
  int fill(const IVec3& cell) {
    const Voxel voxel = fluid(cell);
    return voxel != air ? world_.palette()[voxel].condition.fill() : 0;
  }
  /// Whether fluids and powders are kept out of a terrain cell, by a voxel or by the edge of the world.
  bool blocked(const IVec3& cell) { return filled(cell) ? fluid(cell) == air : !world_.limits().contains(cell); }

 private:
  struct Slot {
    IVec3 position{0};
    ChunkRef chunk;
  };

  const World& world_;
  VolumeId volume_;
  std::array<Slot, 64> slots_;
};

}  // namespace talus
