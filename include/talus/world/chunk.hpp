#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "talus/world/mask.hpp"
#include "talus/world/palette.hpp"

namespace talus {

class Chunk;
class ChunkComponents;

/// Chunks never change: an edit makes a new one. So any thread may hold one, and equal pointers mean equal voxels.
using ChunkRef = std::shared_ptr<const Chunk>;

/// A voxel to put at a `voxel_index` of a chunk.
struct Placement {
  std::uint16_t index = 0;
  Voxel voxel = air;
};

/// 32³ voxels as bit planes. One mask says which are not air; each of those has an index into `entries()`, whose bit p
/// is in `planes()[p]`. One material needs no plane, four need two, and a uniform chunk holds no mask at all.
class Chunk {
 public:
  static ChunkRef uniform(Voxel voxel);
  /// From voxels in `voxel_index` order.
  static ChunkRef from_voxels(std::span<const Voxel, chunk_volume> voxels);
  /// From indices into `table`, in `voxel_index` order. The table may repeat voxels and hold unused ones.
  static ChunkRef from_indices(std::span<const std::uint8_t, chunk_volume> indices, std::span<const Voxel> table);

  bool empty() const { return count_ == 0; }
  bool is_uniform() const { return masks_.empty(); }
  /// How many voxels are not air.
  int count() const { return count_; }

  /// The voxels that are not air.
  const Mask& filled() const { return *filled_; }
  /// The voxels that collide and connect.
  const Mask& solid() const { return *solid_; }
  /// False only if every voxel is solid or air. It takes no time.
  bool may_hold_passable() const { return solid_ != filled_; }
  /// The different voxels other than air. After an edit, some may be unused.
  std::span<const Voxel> entries() const { return entries_; }
  /// Zero wherever there is air.
  std::span<const Mask> planes() const { return planes_; }

  Voxel at(const IVec3& local) const;
  /// The voxels that are `entries()[entry]`.
  Mask mask_of_entry(std::size_t entry) const;
  /// The voxels that equal `voxel`, which may be air.
  Mask mask_of(Voxel voxel) const;

  /// This chunk with the voxels in `where` replaced.
  ChunkRef painted(const Mask& where, Voxel voxel) const;
  /// This chunk with voxels replaced one by one.
  ChunkRef with(std::span<const Placement> placements) const;
  /// This chunk with air outside `kept`.
  ChunkRef cropped(const Mask& kept) const;

  /// The 6-connected pieces of `solid()`, labelled on first use.
  const ChunkComponents& components() const;

  std::size_t memory_bytes() const;

  /// `masks` is `filled` and then the planes, or nothing for a uniform chunk. Prefer the named constructors.
  /// With `solid_is_last`, the solid mask follows them, which is so if any entry is not solid.
  Chunk(std::vector<Voxel> entries, std::vector<Mask> masks, int count, bool solid_is_last = false);
  ~Chunk();
  Chunk(const Chunk&) = delete;
  Chunk& operator=(const Chunk&) = delete;

 private:
  std::vector<Voxel> entries_;
  std::vector<Mask> masks_;  // Filled, the planes, and last the solid mask where that differs from filled.
  std::span<const Mask> planes_;
  const Mask* filled_;
  const Mask* solid_;
  int count_;
  mutable std::once_flag labelled_;
  mutable std::unique_ptr<const ChunkComponents> components_;
};

}  // namespace talus
