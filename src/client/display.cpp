#include "talus/client/display.hpp"

#include "client/ambience/wildlife.hpp"
#include "client/view/view_settings.hpp"
#include "client/view/world_view.hpp"
#include "talus/gpu/surface.hpp"

namespace talus {

struct Display::State {
  State(std::unique_ptr<gpu::Device> opened, gpu::Surface window, JobSystem& jobs)
      : device(std::move(opened)), surface(std::move(window)), view(renderer.meshes(), jobs) {}

  std::unique_ptr<gpu::Device> device;
  gpu::Surface surface;
  Renderer renderer{*device};
  WorldView view;
  AmbienceModel ambience;
  Governor governor;
  std::string_view preset;
  IVec2 render_size{0};
};

Result<std::unique_ptr<Display>> Display::open(const NativeWindow& window, IVec2 size, JobSystem& jobs) {
  Result<std::unique_ptr<gpu::Device>> device = gpu::Device::open(window);
  TALUS_TRY(device);
  Result<gpu::Surface> surface = gpu::Surface::open(**device);
  TALUS_TRY(surface);
  surface->resize(size);
  auto state = std::make_unique<State>(std::move(*device), std::move(*surface), jobs);
  TALUS_TRY(state->device->check());
  return std::unique_ptr<Display>(new Display(std::move(state)));
}

Display::Display(std::unique_ptr<State> state) : state_(std::move(state)) {}

Display::~Display() { state_->surface.present(); }

void Display::resize(IVec2 size) { state_->surface.resize(size); }

bool Display::ready() {
  const std::size_t unfinished = state_->renderer.poll();
  if (!state_->device->software()) return unfinished < 2;
  if (unfinished == 0) {
    state_->surface.present();
  } else {
    state_->view.keep_streaming();
  }
  return unfinished == 0;
}

Result<> Display::draw(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, double fraction,
                       std::span<const Events> events, std::span<const OverlayList> overlay) {
  State& state = *state_;
  state.renderer.poll();
  const Result<const gpu::Texture*> target = state.surface.acquire();
  TALUS_TRY(target);
  if (*target == nullptr) return {};

  state.governor.record(state.renderer.report().gpu_ms);
  const bool software = state.device->software();
  ViewPlan plan = plan_view(*snapshot->settings, snapshot->voxel_size, software, Frame::Kind::live, (*target)->size(),
                            state.governor.effort());
  state.preset = plan.preset;
  state.render_size = plan.frame.render_size;
  state.view.update(snapshot, camera, fraction, plan.detail);
  state.ambience.follow(*snapshot, fraction, events, plan.ambience);
  plan.frame.ambience = state.ambience.describe(*snapshot, camera.position, plan.ambience);
  plan.frame.camera = camera;
  show_level(*snapshot, plan.frame);
  if (plan.ambience.wildlife) add_wildlife(*snapshot, plan.frame);
  plan.frame.overlay = overlay;
  TALUS_TRY(state.renderer.draw(plan.frame, **target));
  // A software adapter would block here until the frame is finished, so `ready` presents it then.
  if (!software) state.surface.present();
  return {};
}

OverlayTextures& Display::textures() { return state_->renderer.textures(); }

FrameStats Display::stats() const {
  const State& state = *state_;
  return {.gpu_ms = state.renderer.report().gpu_ms,
          .quads_drawn = state.renderer.report().quads_drawn,
          .quads = state.renderer.quad_count(),
          .fluid_quads_drawn = state.renderer.report().fluid_quads_drawn,
          .particles_drawn = state.renderer.report().particles_drawn,
          .meshes = state.renderer.mesh_count(),
          .pending_jobs = state.view.pending(),
          .pool_full = state.view.pool_full(),
          .render_size = state.render_size,
          .preset = std::string(state.preset),
          .adapter = state.device->name(),
          .software = state.device->software()};
}

}  // namespace talus
