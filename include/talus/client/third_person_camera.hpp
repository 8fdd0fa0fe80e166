#pragma once

#include <optional>

#include "talus/host/snapshot.hpp"

namespace talus {

/// Looks at something from a distance, and comes nearer rather than go behind a wall.
class ThirdPersonCamera {
 public:
  /// `target` is in the open. It sees through small bodies and through `ignored`. `elapsed` is the seconds since the
  /// last call: it eases after the target's height, and back out from a wall.
  Viewpoint follow(const Snapshot& world, const DVec3& target, const Vec3& look, double distance, double elapsed,
                   VolumeId ignored = terrain_id);

 private:
  std::optional<double> height_;
  double distance_ = 0;
};

/// Null if there is none.
const BodySnapshot* find_body(const Snapshot& world, VolumeId id);
/// The pose of a body `fraction` of the way through its last tick. Its centre of mass moves in a straight line.
Pose interpolated_pose(const BodySnapshot& body, double fraction);

/// Reads a snapshot's terrain, and makes what is not yet generated. It is quickest for cells that are near each other.
class SnapshotTerrain {
 public:
  /// `world` must outlive it.
  explicit SnapshotTerrain(const Snapshot& world) : world_(world) {}
  Voxel at(const IVec3& cell) { return chunk(chunk_of(cell))->at(within_chunk(cell)); }
  /// The reference lasts until the next call.
  const ChunkRef& chunk(const IVec3& position);
  double voxel_size() const { return world_.voxel_size; }

 private:
  const Snapshot& world_;
  ChunkRef chunk_;
  IVec3 position_{0};
};

}  // namespace talus
