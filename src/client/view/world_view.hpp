#pragma once

#include <optional>

#include "client/view/body_meshes.hpp"
#include "client/view/terrain_meshes.hpp"

namespace talus {

/// Keeps a MeshStore in step with snapshots. What is drawn always has the shapes of one snapshot: all the meshes that
/// differ in a later one are made first, and then replace the old ones together.
class WorldView {
 public:
  /// Both must outlive it.
  WorldView(MeshStore& store, JobSystem& jobs) : store_(store), queue_(jobs) {}

  /// For a frame. It waits for nothing, unless there are no workers: then it does a few jobs itself.
  void update(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, double fraction,
              const Detail& detail);
  /// Between slow frames: takes in finished terrain and gives the workers more.
  void keep_streaming();
  /// Updates, and works, until nothing is pending.
  void settle(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, const Detail& detail);

  /// Jobs that are running or still to start.
  std::size_t pending() const { return pending_; }
  std::size_t block_count() const { return terrain_ ? terrain_->block_count() : 0; }
  /// The rings have been pulled in because the pool ran out.
  bool pool_full() const { return ring_scale_ < 1; }

 private:
  void open(const Snapshot& snapshot);
  void choose_blocks(const Viewpoint& camera, const Detail& detail);
  void follow(const std::shared_ptr<const Snapshot>& snapshot);
  bool commit_if_ready();
  void fit_pool();

  MeshStore& store_;
  MeshQueue queue_;
  std::optional<TerrainMeshes> terrain_;
  std::optional<BodyMeshes> bodies_;
  std::shared_ptr<const Snapshot> target_;  // Whose shapes are shown, or are being meshed.
  std::shared_ptr<const Palette> palette_;
  bool changing_ = false;
  bool bodies_overflowed_ = false;
  std::optional<Detail> detail_;  // What `rings_` were made for; nothing when they must be made again.
  Rings rings_;
  Viewpoint rings_camera_;
  double ring_scale_ = 1;
  std::size_t pending_ = 0;
};

}  // namespace talus
