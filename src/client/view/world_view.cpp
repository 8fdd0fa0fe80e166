#include "client/view/world_view.hpp"

#include <thread>

namespace talus {
namespace {

constexpr int jobs_between_updates = 48;
constexpr double ring_scale_step = 0.8;
constexpr double least_ring_scale = 0.02;
// So empty that the rings can grow by a step without filling it.
constexpr double roomy_pool = 0.4;

}  // namespace

void WorldView::open(const Snapshot& snapshot) {
  terrain_.reset();
  bodies_.emplace(store_, queue_, snapshot.voxel_size);
  target_.reset();
  changing_ = false;
  detail_.reset();
  ring_scale_ = 1;
}

void WorldView::choose_blocks(const Viewpoint& camera, const Detail& detail) {
  const bool moved = detail.still ? camera.position != rings_camera_.position || camera.look != rings_camera_.look
                                  : rings_.is_far_from(camera.position);
  if (detail_ == detail && !moved) return;
  detail_ = detail;
  rings_camera_ = camera;
  rings_ = Rings(detail, target_->voxel_size, camera, ring_scale_);
  if (!terrain_ || terrain_->levels() != rings_.levels()) {
    terrain_.emplace(
        store_, queue_,
        TerrainSource{target_->generated, target_->edited, target_->palette, std::make_shared<CoarseEdits>()},
        target_->voxel_size, rings_.levels());
  }
  terrain_->choose(rings_, detail.still.has_value());
}

bool WorldView::commit_if_ready() {
  if (!changing_) return true;
  if (bodies_->unfinished_jobs() > 0 || (terrain_ && !terrain_->change_is_ready())) return false;
  if (terrain_) terrain_->commit_change();
  bodies_overflowed_ = !bodies_->commit_change() || bodies_overflowed_;
  changing_ = false;
  return true;
}

// One change is meshed at a time, and the next goes straight to the latest snapshot, so constant edits starve nothing.
void WorldView::follow(const std::shared_ptr<const Snapshot>& snapshot) {
  if (snapshot->palette != palette_) {
    palette_ = snapshot->palette;
    store_.set_palette(*palette_);
  }
  if (changing_ || snapshot == target_) return;
  target_ = snapshot;
  if (terrain_) terrain_->begin_change(snapshot->edited, snapshot->palette);
  bodies_->begin_change(snapshot->bodies, snapshot->palette);
  changing_ = true;
  commit_if_ready();
}

void WorldView::fit_pool() {
  const bool at_least = ring_scale_ <= least_ring_scale;
  const bool overflowed = terrain_->take_overflow(at_least) || std::exchange(bodies_overflowed_, false);
  if (overflowed && !at_least) {
    ring_scale_ *= ring_scale_step;
  } else if (ring_scale_ < 1 && pending_ == 0 && store_.fullness() < roomy_pool && !detail_->still) {
    ring_scale_ = std::min(1.0, ring_scale_ / ring_scale_step);
  } else {
    return;
  }
  detail_.reset();
  ++pending_;
}

void WorldView::update(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, double fraction,
                       const Detail& detail) {
  if (!target_ || snapshot->generated != target_->generated) open(*snapshot);
  if (queue_.workers() == 0) {
    for (int job = 0; job < jobs_between_updates && queue_.help();) ++job;
  }
  // Blocks come and go between two changes, when none is held back by one.
  if (commit_if_ready() && terrain_ && snapshot->edited != target_->edited) terrain_->stream(camera.look);
  follow(snapshot);
  choose_blocks(camera, detail);
  bodies_->move(snapshot->bodies, fraction);
  pending_ = terrain_->stream(camera.look) + bodies_->unfinished_jobs();
  if (changing_) pending_ = std::max<std::size_t>(pending_, 1);
  fit_pool();
}

void WorldView::keep_streaming() {
  if (terrain_) terrain_->stream(rings_camera_.look);
}

void WorldView::settle(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, const Detail& detail) {
  for (update(snapshot, camera, 1, detail); pending_ > 0; update(snapshot, camera, 1, detail)) {
    int done = 0;
    while (done < jobs_between_updates && queue_.help()) ++done;
    if (done == 0) std::this_thread::yield();
  }
}

}  // namespace talus
