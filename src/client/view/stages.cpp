#include "client/view/stages.hpp"

#include <algorithm>

namespace talus {
namespace {

bool may_be_in_picture(const PortalWindow& window, const Frame& frame) {
  const Mat3 axes = camera_axes(frame.camera);
  const Vec2 reach = picture_reach(frame);
  for (const int axis : {0, 1}) {
    for (const float side : {-1.0F, 1.0F}) {
      const Vec3 inwards = axes[2] * reach[axis] + axes[axis] * side;
      if (std::ranges::all_of(window, [&](const Vec3& corner) { return glm::dot(corner, inwards) < 0; })) return false;
    }
  }
  return true;
}

PortalWindow window_from(const DVec3& eye, const Portal& portal) {
  PortalWindow window{};
  std::ranges::transform(portal.corners(), window.begin(), [&](const DVec3& corner) { return Vec3(corner - eye); });
  return window;
}

}  // namespace

Stages::Stages(gpu::Device& device, JobSystem& jobs, std::size_t pool_quads, std::shared_ptr<OverlaySheets> sheets)
    : device_(device),
      jobs_(jobs),
      sheets_(std::move(sheets)),
      present_(&stages_.try_emplace(1, std::make_unique<Renderer>(device, pool_quads, sheets_), jobs).first->second) {}

Stage& Stages::stage_of(const Snapshot& world) {
  if (!stages_.contains(world.world_number))
    stages_.try_emplace(world.world_number, std::make_unique<Renderer>(device_, *stages_.at(1).renderer), jobs_);
  return stages_.at(world.world_number);
}

Stage& Stages::enter(const std::shared_ptr<const Snapshot>& world) {
  world_ = world;
  stages_.erase(stages_.upper_bound(world->world_count), stages_.end());
  present_ = &stage_of(*world);
  beyond_ = world->beyond ? &stage_of(*world->beyond) : nullptr;
  for (auto& [number, stage] : stages_) {
    if (&stage != present_ && &stage != beyond_) stage.renderer->rest();
  }
  return *present_;
}

void Stages::look_beyond(const ViewPlan& plan) {
  if (beyond_ == nullptr) return;
  const std::shared_ptr<const Snapshot>& world = world_->beyond;
  ViewPlan other = plan_view(*world, device_.software(), plan.frame.kind, plan.frame.render_size);
  other.detail.scale = plan.detail.scale;
  other.detail.still = plan.detail.still;
  const Viewpoint camera = world_->portal->carried(plan.frame.camera);
  if (plan.frame.kind == Frame::Kind::live) {
    beyond_->view.update(world, camera, 1, other.detail);
  } else {
    beyond_->view.settle(world, camera, other.detail);
  }
  beyond_->ambience.follow(*world, 1, {}, other.ambience);
  frame_beyond_ = other.frame;
  frame_beyond_.render_size = plan.frame.render_size;
  frame_beyond_.camera = camera;
  frame_beyond_.ambience = beyond_->ambience.describe(*world, camera.position, other.ambience);
  frame_beyond_.portal = window_from(camera.position, {world_->portal->there, world_->portal->here});
}

Result<> Stages::draw(Frame frame, const gpu::Texture& target) {
  drew_beyond_ = beyond_ != nullptr && may_be_in_picture(*frame_beyond_.portal, frame_beyond_);
  if (drew_beyond_) {
    if (portal_picture_.size() != frame.render_size)
      portal_picture_ = {device_, frame.render_size, gpu::Format::rgba8, gpu::Texture::attachment};
    frame_beyond_.sample = frame.sample;
    frame_beyond_.shown = frame.shown;
    TALUS_TRY(beyond_->renderer->draw(frame_beyond_, portal_picture_));
    frame.portal_picture = &portal_picture_;
    frame.portal = window_from(frame.camera.position, *world_->portal);
  }
  std::vector<OverlayList> lists;
  if (const std::string& kind = world_->settings->word("overlay");
      kind != "none" && frame.kind != Frame::Kind::coverage) {
    lists.push_back(kind == "chunks" ? overlay_.chunks(*present_->view.terrain(), terrain_stats(), frame, target.size())
                                     : overlay_.planning(world_->level, present_->view.queue(), frame, target.size()));
    lists.append_range(frame.overlay);
    frame.overlay = lists;
  }
  return present_->renderer->draw(frame, target);
}

void Stages::keep_streaming() {
  present_->view.keep_streaming();
  if (beyond_ != nullptr) beyond_->view.keep_streaming();
}

std::size_t Stages::poll() {
  std::size_t unfinished = 0;
  for (auto& [number, stage] : stages_) unfinished = std::max(unfinished, stage.renderer->poll());
  return unfinished;
}

double Stages::gpu_ms() const {
  return present_->renderer->report().gpu_ms +
         (drew_beyond_ && beyond_ != nullptr ? beyond_->renderer->report().gpu_ms : 0);
}

std::size_t Stages::pending() const {
  return present_->view.pending() + (beyond_ != nullptr ? beyond_->view.pending() : 0);
}

bool Stages::pool_full() const {
  return present_->view.pool_full() || (beyond_ != nullptr && beyond_->view.pool_full());
}

TerrainStats Stages::terrain_stats() const {
  const FarStatus status = present_->renderer->far_terrain().status();
  const TerrainMeshes* terrain = present_->view.terrain();
  return {.has_horizon = terrain != nullptr && terrain->has_horizon(),
          .pool_bytes = status.pool_bytes,
          .pool_capacity = status.pool_capacity,
          .cube_pool_share = present_->renderer->meshes().fullness(),
          .net_quads = status.quads,
          .props = status.props};
}

}  // namespace talus
