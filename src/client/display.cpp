#include "talus/client/display.hpp"

#include "client/ambience/wildlife.hpp"
#include "client/cast/cast_view.hpp"
#include "client/view/stages.hpp"
#include "talus/client/pictures.hpp"
#include "talus/gpu/detail/surface.hpp"
#include "talus/render/figures.hpp"

namespace talus {
namespace {

// A GPU that is lost so often, each time before so many frames, is given up.
constexpr int most_quick_losses = 4;
constexpr int frames_of_a_sound_device = 10;

// All that is lost with the GPU.
struct Graphics {
  Graphics(std::unique_ptr<gpu::Device> opened, gpu::Surface window, const std::shared_ptr<OverlaySheets>& sheets,
           JobSystem& jobs)
      : device(std::move(opened)),
        surface(std::move(window)),
        stages(*device, jobs, Renderer::default_pool_quads, sheets) {}

  std::unique_ptr<gpu::Device> device;
  gpu::Surface surface;
  Stages stages;
  std::int64_t frames = 0;
};

}  // namespace

struct Display::State {
  Result<> open_graphics();
  Result<> draw(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, double fraction,
                std::span<const Events> events, std::span<const OverlayList> overlay);

  NativeWindow window;
  IVec2 size;
  JobSystem& jobs;
  std::shared_ptr<OverlaySheets> sheets = std::make_shared<OverlaySheets>();
  std::unique_ptr<Graphics> graphics;  // Null after a loss, until another GPU is open.
  int losses = 0;
  int quick_losses = 0;
  std::string screenshot;  // Where the next frame goes instead of the window.
  CastView cast;
  std::shared_ptr<const Figures> more_figures;
  Governor governor;
  std::string_view preset;
  IVec2 render_size{0};
};

Result<> Display::State::open_graphics() {
  Result<std::unique_ptr<gpu::Device>> device = gpu::Device::open(window);
  TALUS_TRY(device);
  Result<gpu::Surface> surface = gpu::Surface::open(**device);
  TALUS_TRY(surface);
  graphics = std::make_unique<Graphics>(std::move(*device), std::move(*surface), sheets, jobs);
  return graphics->device->check();
}

Result<> Display::State::draw(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, double fraction,
                              std::span<const Events> events, std::span<const OverlayList> overlay) {
  auto& [device, surface, stages, frames] = *graphics;
  stages.poll();
  surface.resize(size);
  const std::string file = std::exchange(screenshot, {});
  gpu::Texture picture;
  if (!file.empty()) picture = {*device, size, gpu::Format::rgba8, gpu::Texture::attachment | gpu::Texture::copy};
  const Result<const gpu::Texture*> target = picture ? &picture : surface.acquire();
  TALUS_TRY(target);
  if (*target == nullptr) return {};

  auto& [renderer, view, ambience] = stages.enter(snapshot);
  governor.record(stages.gpu_ms());
  ViewPlan plan = plan_view(*snapshot, device->software(), Frame::Kind::live, (*target)->size(), governor.effort());
  preset = plan.preset;
  render_size = plan.frame.render_size;
  view.update(snapshot, camera, fraction, plan.detail);
  ambience.follow(*snapshot, fraction, events, plan.ambience);
  plan.frame.ambience = ambience.describe(*snapshot, camera.position, plan.ambience);
  plan.frame.camera = camera;
  stages.look_beyond(plan);
  if (plan.ambience.wildlife) add_wildlife(*snapshot, plan.frame);
  plan.frame.figures = cast.describe(*snapshot, fraction, camera, more_figures.get());
  plan.frame.figures->add_to(plan.frame.ambience);
  plan.frame.overlay = overlay;
  TALUS_TRY(stages.draw(plan.frame, **target));
  ++frames;
  // A software adapter would block here until the frame is finished, so `ready` presents it then.
  if (!device->software()) surface.present();
  if (!picture) return {};
  Image image{size, std::vector<std::uint8_t>(std::size_t{4} * size.x * size.y)};
  TALUS_TRY(picture.read(image.rgba));
  return write_png(file, image);
}

Result<std::unique_ptr<Display>> Display::open(const NativeWindow& window, IVec2 size, JobSystem& jobs) {
  auto state = std::make_unique<State>(window, size, jobs);
  TALUS_TRY(state->open_graphics());
  return std::unique_ptr<Display>(new Display(std::move(state)));
}

Display::Display(std::unique_ptr<State> state) : state_(std::move(state)) {}

Display::~Display() {
  if (state_->graphics) state_->graphics->surface.present();
}

void Display::resize(IVec2 size) { state_->size = size; }

bool Display::ready() {
  if (!state_->graphics || state_->graphics->device->lost()) return true;
  Graphics& graphics = *state_->graphics;
  const std::size_t unfinished = graphics.stages.poll();
  const bool software = graphics.device->software();
  const bool is_ready = unfinished < (software ? 1 : 2);
  if (is_ready && software) graphics.surface.present();
  if (!is_ready) graphics.stages.keep_streaming();
  return is_ready;
}

Result<> Display::draw(const std::shared_ptr<const Snapshot>& snapshot, const Viewpoint& camera, double fraction,
                       std::span<const Events> events, std::span<const OverlayList> overlay) {
  State& state = *state_;
  if (!state.graphics) TALUS_TRY(state.open_graphics());
  Result<> drawn = state.draw(snapshot, camera, fraction, events, overlay);
  if (drawn || !state.graphics->device->lost()) return drawn;
  ++state.losses;
  state.quick_losses = state.graphics->frames < frames_of_a_sound_device ? state.quick_losses + 1 : 0;
  state.graphics.reset();
  return state.quick_losses < most_quick_losses ? Result<>() : drawn;
}

void Display::save_next_frame(std::string path) { state_->screenshot = std::move(path); }

void Display::lose_device() {
  if (!state_->graphics) return;
  state_->graphics->surface.present();
  state_->graphics->device->lose();
}

void Display::show_figures(std::shared_ptr<const Figures> figures) { state_->more_figures = std::move(figures); }

OverlayTextures& Display::textures() { return *state_->sheets; }

FrameStats Display::stats() const {
  const State& state = *state_;
  if (!state.graphics) return {.pending_jobs = 1, .devices_lost = state.losses};
  const auto& [device, surface, stages, frames] = *state.graphics;
  const Renderer& renderer = *stages.present().renderer;
  return {.gpu_ms = stages.gpu_ms(),
          .quads_drawn = renderer.report().quads_drawn,
          .quads = renderer.quad_count(),
          .fluid_quads_drawn = renderer.report().fluid_quads_drawn,
          .particles_drawn = renderer.report().particles_drawn,
          .meshes = renderer.mesh_count(),
          .pending_jobs = stages.pending(),
          .pool_full = stages.pool_full(),
          .terrain = stages.terrain_stats(),
          .render_size = state.render_size,
          .devices_lost = state.losses,
          .preset = std::string(state.preset),
          .adapter = device->name(),
          .software = device->software()};
}

}  // namespace talus
