#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "physics/dynamics/dynamics.hpp"

namespace talus {

struct Piece;

/// Whether a loose piece is too small to keep.
bool is_dust(std::int64_t voxels, double voxel_size);

/// One destructive edit: takes voxels from the terrain and from bodies, then finds what that cut loose.
class Demolition {
 public:
  struct Cut {
    IVec3 position;
    ChunkRef before;
    ChunkRef after;

    Mask removed_solids() const { return Mask(before->solid()).remove(after->solid()); }
  };

  /// Narrows the voxels of a chunk that a shape holds to those that go.
  using Filter = std::function<void(VolumeId volume, const IVec3& position, const Chunk& chunk, Mask& doomed)>;

  Demolition(Dynamics& dynamics, Cause cause);

  Dynamics& dynamics() const { return dynamics_; }
  /// Seeded by the world and the number of the edit.
  Random& random() { return random_; }

  /// Removes a shape's voxels, except fluids, from every volume that can be broken.
  void remove(const Shape& shape, const Filter& filter = {});
  void remove_from(VolumeId volume, const Shape& shape, const Filter& filter);
  void remove(VolumeId volume, const IVec3& position, const Mask& doomed);
  /// Counts a write that was already made as part of this edit.
  void add_cut(VolumeId volume, Cut cut) { cuts_[volume].push_back(std::move(cut)); }
  /// Takes voxels out of a volume without destroying them: each connected piece of them becomes a body.
  void break_off(VolumeId volume, const ChunkMap& voxels);

  /// What was removed so far, by volume.
  const std::map<VolumeId, std::vector<Cut>>& removals() const { return removals_; }
  /// Makes a body of removed voxels. Call it before `finish`, which may remove their volume.
  Body& add_chip(VolumeId volume, const ChunkMap& chunks);

  Destruction finish();

 private:
  /// Makes a loose piece a body, or counts it as dust.
  void release(VolumeId volume, const Piece& piece);
  void detach_pieces(VolumeId volume, std::span<const Cut> cuts);
  void report(VolumeId volume, std::span<const Cut> removals);
  void settle(VolumeId volume, std::span<const Cut> cuts);
  void break_overhangs(std::span<const Cut> cuts);

  Dynamics& dynamics_;
  World& world_;
  Cause cause_;
  std::uint64_t number_;
  Random random_;
  std::map<VolumeId, std::vector<Cut>> removals_;
  std::map<VolumeId, std::vector<Cut>> cuts_;      // Those and the breaks, until they are settled.
  std::map<VolumeId, std::vector<Body*>> pieces_;  // By the volume that they came from.
  Destruction result_;
};

/// The voxels of a chunk whose materials pass `test`.
template <class Test>
Mask voxels_of_materials(const Chunk& chunk, const Palette& palette, const Test& test) {
  Mask found = chunk.filled();
  for (std::size_t entry = 0; entry < chunk.entries().size(); ++entry) {
    if (!test(palette.material(chunk.entries()[entry]))) found.remove(chunk.mask_of_entry(entry));
  }
  return found;
}

}  // namespace talus
