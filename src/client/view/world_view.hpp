#pragma once

#include <optional>

#include "client/view/body_meshes.hpp"
#include "client/view/prop_meshes.hpp"

namespace talus {

/// Keeps a MeshStore in step with snapshots. What is drawn always has the shapes of one snapshot: all the meshes that
/// differ in a later one are made first, and then replace the old ones together.
class WorldView {
 public:
  /// All must outlive it. Without `far_terrain`, no detail may ask for nets, and there are no props.
  WorldView(MeshStore& store, JobSystem& jobs, FarTerrain* far_terrain = nullptr)
      : store_(store), far_(far_terrain), queue_(jobs) {}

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
  /// Null before the first update.
  const TerrainMeshes* terrain() const { return terrain_ ? &*terrain_ : nullptr; }
  MeshQueue& queue() { return queue_; }
  /// The rings have been pulled in because a pool ran out.
  bool pool_full() const { return shrinkings_ > 0; }

 private:
  void open(const Snapshot& snapshot);
  void choose_blocks(const Viewpoint& camera, const Detail& detail);
  void follow(const std::shared_ptr<const Snapshot>& snapshot);
  void follow_level(const Snapshot& snapshot);
  std::size_t stream(const Vec3& look);
  bool commit_if_ready();
  void fit_pool();

  MeshStore& store_;
  FarTerrain* far_;
  MeshQueue queue_;
  std::optional<TerrainMeshes> terrain_;
  std::optional<PropMeshes> props_;
  std::optional<BodyMeshes> bodies_;
  std::shared_ptr<const Snapshot> target_;  // Whose shapes are shown, or are being meshed.
  std::shared_ptr<const Palette> palette_;
  bool changing_ = false;
  bool bodies_overflowed_ = false;
  std::optional<Detail> detail_;  // What `rings_` were made for; nothing when they must be made again.
  EditFoci edit_foci_;
  Rings rings_;
  Viewpoint rings_camera_;
  int shrinkings_ = 0;             // Each pulls the rings in, and after so many, each leaves out a level.
  std::size_t pool_capacity_ = 0;  // Of the far terrain.
  std::size_t pending_ = 0;
};

}  // namespace talus
