#pragma once

#include <map>

#include "client/view/terrain_overlay.hpp"
#include "client/view/view_settings.hpp"
#include "talus/client/display.hpp"

namespace talus {

/// What it takes to draw one world.
struct Stage {
  Stage(std::unique_ptr<Renderer> made, JobSystem& jobs)
      : renderer(std::move(made)), view(renderer->meshes(), jobs, &renderer->far_terrain()) {}

  std::unique_ptr<Renderer> renderer;
  WorldView view;
  AmbienceModel ambience;
};

/// A stage for each world that a host has loaded. It draws the present one, and another through its portal. The rest
/// keep their meshes.
class Stages {
 public:
  /// `device` and `jobs` must outlive it.
  Stages(gpu::Device& device, JobSystem& jobs, std::size_t pool_quads = Renderer::default_pool_quads,
         std::shared_ptr<OverlaySheets> sheets = std::make_shared<OverlaySheets>());

  Stage& stage_of(const Snapshot& world);
  /// Starts a frame or a picture, and returns the stage of its world for the caller to update.
  Stage& enter(const std::shared_ptr<const Snapshot>& world);
  /// Updates the world beyond the portal, if one is open, for the same camera. Unless `plan` is live it waits until
  /// that is complete.
  void look_beyond(const ViewPlan& plan);
  Result<> draw(Frame frame, const gpu::Texture& target);

  void keep_streaming();
  /// Returns how many frames are unfinished.
  std::size_t poll();
  /// For both worlds together.
  double gpu_ms() const;
  std::size_t pending() const;
  bool pool_full() const;
  const Stage& present() const { return *present_; }
  TerrainStats terrain_stats() const;

 private:
  gpu::Device& device_;
  JobSystem& jobs_;
  std::shared_ptr<OverlaySheets> sheets_;
  std::map<int, Stage> stages_;  // By the number of the world.
  Stage* present_;
  Stage* beyond_ = nullptr;
  std::shared_ptr<const Snapshot> world_;
  Frame frame_beyond_;
  bool drew_beyond_ = false;
  gpu::Texture portal_picture_;
  TerrainOverlay overlay_{*sheets_};
};

}  // namespace talus
