#pragma once

#include <functional>
#include <map>
#include <span>
#include <vector>

#include "physics/dynamics/body_set.hpp"
#include "talus/physics/states.hpp"

namespace talus {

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

  /// Narrows the voxels of a chunk that a shape holds to those that go. `grid` is the pose of the chunk's volume.
  using Filter = std::function<void(const Pose& grid, const IVec3& position, const Chunk& chunk, Mask& doomed)>;

  Demolition(World& world, BodySet& bodies, std::uint64_t cause) : world_(world), bodies_(bodies), cause_(cause) {}

  /// Removes a shape's voxels, except fluids, from every volume.
  void remove(const Shape& shape, const Filter& filter = {});
  void remove(VolumeId volume, const IVec3& position, const Mask& doomed);

  /// What was removed so far, by volume.
  const std::map<VolumeId, std::vector<Cut>>& cuts() const { return cuts_; }
  /// Makes a body of voxels that belonged to `volume`. Call it before `finish`, which may remove that volume.
  Body& add_body(VolumeId volume, const ChunkMap& chunks);

  Destruction finish();

 private:
  void remove_from(const Volume& volume, const Shape& shape, const Filter& filter);
  void detach_pieces(VolumeId volume, std::span<const Cut> cuts);

  World& world_;
  BodySet& bodies_;
  std::uint64_t cause_;
  std::map<VolumeId, std::vector<Cut>> cuts_;
  Destruction result_;
};

}  // namespace talus
