#include "client/view/world_view.hpp"

#include <chrono>
#include <cmath>
#include <thread>

#include "client/view/chunk_quads.hpp"

namespace talus {
namespace {

constexpr int jobs_between_updates = 48;
constexpr double ring_scale_step = 0.8;
constexpr int most_ring_steps = 12;
// So empty that the rings can grow by a step without filling it.
constexpr double roomy_pool = 0.4;
// With so many, feeding them and the GPU matters more than helping.
constexpr int workers_without_help = 4;
constexpr std::chrono::microseconds settling_pause(200);

using ChangedBoxes = std::optional<std::vector<DBox>>;

// Where the ground of `later` differs from `earlier`'s. Nothing at all if it is another world.
std::optional<ChangedBoxes> revised_since(const std::shared_ptr<GeneratedChunks>& earlier, const Snapshot& later) {
  ChangedBoxes boxes{std::in_place};
  for (const LevelRevision* revision = later.revision.get(); revision != nullptr; revision = revision->earlier.get()) {
    if (!revision->changed) boxes.reset();
    if (boxes) boxes->insert(boxes->end(), revision->changed->begin(), revision->changed->end());
    if (revision->replaced.lock() == earlier) return boxes;
  }
  return std::nullopt;
}

}  // namespace

void WorldView::open(const Snapshot& snapshot) {
  props_.reset();
  terrain_.reset();
  rings_ = {};
  edit_foci_ = {};
  bodies_.emplace(store_, queue_, snapshot.voxel_size);
  target_.reset();
  changing_ = false;
  detail_.reset();
  shrinkings_ = 0;
}

void WorldView::choose_blocks(const Viewpoint& camera, const Detail& detail) {
  const bool moved = detail.still ? camera.position != rings_camera_.position || camera.look != rings_camera_.look
                                  : rings_.is_far_from(camera.position);
  if (detail_ == detail && !moved) return;
  detail_ = detail;
  rings_camera_ = camera;
  const Snapshot& world = *target_;
  Detail fitted = detail;
  fitted.scale *= std::pow(ring_scale_step, std::min(shrinkings_, most_ring_steps));
  fitted.finest_lod = shrinkings_ - most_ring_steps;
  rings_ = Rings(fitted, world.voxel_size, camera, world.level->appearance().detail.foci, edit_foci_, rings_);
  if (!terrain_ || terrain_->levels() != rings_.levels() || terrain_->source().style != detail.style) {
    props_.reset();
    terrain_.emplace(
        store_, far_, queue_,
        TerrainSource{
            {world.level, world.voxel_size, world.limits}, detail.style, world.generated, world.edited, world.palette},
        rings_.levels());
  }
  if (!props_ && far_ != nullptr) props_.emplace(*far_, queue_, terrain_->source(), rings_.levels());
  terrain_->choose(rings_, detail.still.has_value());
  if (props_) props_->choose(rings_, detail.still.has_value());
}

void WorldView::follow_level(const Snapshot& snapshot) {
  const ChangedBoxes changed = revised_since(target_->generated, snapshot).value();
  terrain_->replace_level(snapshot.level, snapshot.generated, snapshot.palette, changed);
  if (!changed) props_.reset();
  for (std::size_t i = 0; props_ && i < changed->size(); ++i) props_->invalidate((*changed)[i]);
  detail_.reset();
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
  if (terrain_ && snapshot->generated != target_->generated) follow_level(*snapshot);
  const std::shared_ptr<const EditedChunks> earlier = target_ ? target_->edited : std::make_shared<EditedChunks>();
  if (snapshot->edited != earlier && edit_foci_.follow(*earlier, *snapshot->edited)) detail_.reset();
  const bool comparable = !target_ || keeps_meanings(*target_->palette, *snapshot->palette);
  target_ = snapshot;
  if (terrain_) terrain_->begin_change(snapshot->edited, snapshot->palette, comparable);
  if (props_) props_->follow(terrain_->source());
  bodies_->begin_change(snapshot->bodies, snapshot->palette, comparable);
  changing_ = true;
  commit_if_ready();
}

void WorldView::fit_pool() {
  const bool at_least = shrinkings_ + 1 >= most_ring_steps + terrain_->levels();
  const bool overflowed = terrain_->take_overflow(at_least) || std::exchange(bodies_overflowed_, false) ||
                          (props_ && props_->take_overflow());
  const auto fullness = [&] {
    const FarStatus far_pool = far_ != nullptr ? far_->status() : FarStatus{.pool_capacity = 1};
    return std::max(store_.fullness(),
                    static_cast<double>(far_pool.pool_bytes) / static_cast<double>(far_pool.pool_capacity));
  };
  if (overflowed && !at_least) {
    ++shrinkings_;
  } else if (shrinkings_ > 0 && pending_ == 0 && !detail_->still && fullness() < roomy_pool) {
    --shrinkings_;
  } else {
    return;
  }
  detail_.reset();
  ++pending_;
}

void WorldView::update(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, double fraction,
                       const Detail& detail) {
  if (!target_ || (snapshot->generated != target_->generated && !revised_since(target_->generated, *snapshot)))
    open(*snapshot);
  if (far_ != nullptr) {
    const auto capacity = static_cast<std::size_t>(snapshot->settings->number("terrain_memory") * (1 << 20));
    if (std::exchange(pool_capacity_, capacity) < capacity) {
      shrinkings_ = 0;
      detail_.reset();
    }
    far_->set_pool_bytes(capacity);
    far_->work();
  }
  if (queue_.workers() == 0) {
    for (int job = 0; job < jobs_between_updates && queue_.help();) ++job;
  }
  // Blocks come and go between two changes, when none is held back by one.
  if (commit_if_ready() && terrain_ && snapshot->edited != target_->edited) terrain_->stream(camera.look);
  follow(snapshot);
  choose_blocks(camera, detail);
  bodies_->move(snapshot->bodies, fraction);
  pending_ = stream(camera.look) + bodies_->unfinished_jobs();
  if (changing_) pending_ = std::max<std::size_t>(pending_, 1);
  fit_pool();
}

std::size_t WorldView::stream(const Vec3& look) {
  const std::size_t unfinished = terrain_->stream(look);
  if (far_ == nullptr) return unfinished;
  far_->work();
  return unfinished + props_->stream(*terrain_);
}

void WorldView::keep_streaming() {
  if (terrain_) stream(rings_camera_.look);
}

void WorldView::settle(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, const Detail& detail) {
  for (update(snapshot, camera, 1, detail); pending_ > 0; update(snapshot, camera, 1, detail)) {
    int done = 0;
    while (queue_.workers() < workers_without_help && done < jobs_between_updates && queue_.help()) ++done;
    if (done == 0 && (far_ == nullptr || !far_->wait())) std::this_thread::sleep_for(settling_pause);
  }
}

}  // namespace talus
