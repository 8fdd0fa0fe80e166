#include "talus/render/detail/renderer.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "render/compositor.hpp"
#include "render/conditions.hpp"
#include "render/plants.hpp"
#include "render/portal_pass.hpp"
#include "render/shaders.hpp"
#include "render/shading.hpp"

namespace talus {
namespace {

constexpr float live_history_weight = 0.9F;
constexpr int live_samples = 16;
constexpr float skylight_history_weight = 0.86F;
constexpr float adaptation_a_frame = 0.035F;
constexpr float daytime_glow = 0.3F;  // Beside the sun, a lantern is weak.

// Within a pixel, about its centre: a sequence of which every beginning is evenly spread, and whose first is 0.
Vec2 sample_offset(int sample) {
  return glm::fract(Vec2(0.7548777F, 0.5698403F) * static_cast<float>(sample) + 0.5F) - 0.5F;
}

// What comes back from the GPU about one frame.
struct Receipt {
  explicit Receipt(gpu::Device& device) : timer(device), draws(device, sizeof(QuadPasses::CameraDraws)) {}
  gpu::Timer timer;
  gpu::Readback draws;
  std::size_t fluid_quads = 0;
  std::size_t particles = 0;
  std::size_t lamps = 0;
};

}  // namespace

struct Renderer::State {
  State(gpu::Device& gpu, std::size_t pool_quads, std::shared_ptr<OverlaySheets> textures,
        std::shared_ptr<FarPool> far_pool)
      : device(gpu), sheets(std::move(textures)), scene(gpu, pool_quads), far_scene(gpu, std::move(far_pool)) {}

  void adopt_settings(const Frame& frame);
  layout::Shading describe(const Frame& frame, const Lens& lens, const Daylight& daylight, bool blends) const;
  void light_lamps(const Frame& frame, const Lens& lens, const layout::Shading& description);
  bool has_glass_in_view(const Frame& frame, const Lens& lens) const;

  gpu::Device& device;
  std::shared_ptr<OverlaySheets> sheets;
  Scene scene;
  FarScene far_scene;
  FarPasses far_passes{device, far_scene};
  QuadPasses quads{device, scene, far_passes};
  FigurePass figures{device, scene};
  Shadows shadows{device, quads, figures};
  FluidPass fluids{device, scene, far_passes};
  PortalPass portal{device};
  AmbienceTables ambience{device};
  LampClusters lamps{device};
  Occupancy occupancy{device, scene};
  Plants plants{device, scene};
  PixelPasses shading{device, {scene, shadows, fluids, ambience, lamps, occupancy}};
  Compositor compositor{device, *sheets};

  ShaderWatch shader_watch;
  std::optional<Effects> effects;
  Lens previous_lens;
  int blended_frames = 0;      // How many the history holds.
  std::list<Receipt> awaited;  // Oldest first.
  std::list<Receipt> spare;
  FrameReport report;
};

void Renderer::State::adopt_settings(const Frame& frame) {
  if (effects != frame.effects) {
    effects = frame.effects;
    shadows.configure(frame.effects);
    occupancy.configure(frame.effects);
  }
  if (shading.prepare(frame)) blended_frames = 0;
  scene.set_voxel_size(frame.voxel_size);
  scene.looks().set_recipes(frame.appearance, frame.camera.position);
}

layout::Shading Renderer::State::describe(const Frame& frame, const Lens& lens, const Daylight& daylight,
                                          bool blends) const {
  const bool still = frame.kind == Frame::Kind::still;
  const int earlier = still ? frame.sample : blended_frames;
  const int sample = !blends ? 0 : still ? earlier : earlier % live_samples;
  const float mean_weight = static_cast<float>(earlier) / static_cast<float>(earlier + 1);
  layout::Shading description{.right = lens.axes[0] * lens.reach.x,
                              .pixel_angle = 2 * lens.reach.y / static_cast<float>(frame.render_size.y),
                              .up = lens.axes[1] * lens.reach.y,
                              .view_distance = static_cast<float>(frame.view_distance),
                              .look = lens.axes[2],
                              .history_weight = !blends ? 0
                                                : still ? mean_weight
                                                        : std::min(mean_weight, live_history_weight),
                              .jitter = 2.0F * sample_offset(sample) / Vec2(frame.render_size),
                              .noise_phase = glm::fract(0.618034F * static_cast<float>(sample)),
                              .is_still = still ? 1U : 0U,
                              .pixels = frame.render_size,
                              .pixel_size = 2.0F / Vec2(frame.render_size),
                              .previous_x = previous_lens.row(0),
                              .previous_y = previous_lens.row(1),
                              .previous_z = previous_lens.row(2),
                              .has_glass = has_glass_in_view(frame, lens) ? 1U : 0U,
                              .has_portal = frame.portal_picture != nullptr ? 1U : 0U,
                              .ray_shift = sample_offset(earlier % 1024) + 0.5F,
                              .skylight_history = std::min(mean_weight, skylight_history_weight),
                              .adaptation = std::max(1 - mean_weight, still ? 0 : adaptation_a_frame)};
  describe_conditions(frame, daylight, description);
  return description;
}

bool Renderer::State::has_glass_in_view(const Frame& frame, const Lens& lens) const {
  return frame.effects.glass && frame.kind != Frame::Kind::coverage &&
         std::ranges::any_of(scene.glazed(), [&](MeshStore::MeshId mesh) {
           return scene.mesh(mesh).shown_groups != 0 && lens.may_see(scene.bounds(mesh).moved(-frame.camera.position));
         });
}

void Renderer::State::light_lamps(const Frame& frame, const Lens& lens, const layout::Shading& description) {
  std::vector<Lamp> lit = frame.ambience.lamps;
  const auto most = static_cast<std::size_t>(frame.effects.lamps);
  lit.resize(std::min(lit.size(), most));
  const float day = description.is_indoors != 0 ? 0 : glm::smoothstep(-0.05F, 0.25F, description.sun.y);
  // Where the sky lights every room, they would add nothing by day.
  const float strength = glm::mix(1.0F, frame.effects.sky_rays > 0 ? daytime_glow : 0, day);
  for (Lamp lamp : scene.glows().lamps(scene, frame.camera.position, lens, strength > 0 ? most - lit.size() : 0)) {
    lamp.color *= strength;
    lit.push_back(lamp);
  }
  lamps.update(lit, frame.camera.position, lens);
}

Renderer::Renderer(gpu::Device& device, std::size_t pool_quads, std::shared_ptr<OverlaySheets> sheets)
    : state_(std::make_unique<State>(device, pool_quads, std::move(sheets), std::make_shared<FarPool>(device))) {
  TALUS_ASSERT(pool_quads >= layout::max_pages && pool_quads <= default_pool_quads);
}

Renderer::Renderer(gpu::Device& device, const Renderer& first)
    : state_(
          std::make_unique<State>(device, default_pool_quads, first.state_->sheets, first.state_->far_scene.pool())) {}

Renderer::~Renderer() = default;

MeshStore& Renderer::meshes() { return state_->scene; }
FarTerrain& Renderer::far_terrain() { return state_->far_scene; }
OverlayTextures& Renderer::textures() { return *state_->sheets; }
std::size_t Renderer::mesh_count() const { return state_->scene.mesh_count(); }
std::size_t Renderer::quad_count() const { return state_->scene.quad_count(); }
const FrameReport& Renderer::report() const { return state_->report; }

Result<> Renderer::draw(const Frame& frame, const gpu::Texture& target) {
  State& state = *state_;
  TALUS_TRY(state.device.check());
  state.shader_watch.poll(state.device, frame.kind != Frame::Kind::live && frame.sample == 0);
  state.adopt_settings(frame);
  TALUS_TRY(state.device.check());
  if (state.spare.empty()) state.spare.emplace_back(state.device);
  Receipt& receipt = state.spare.front();
  gpu::Commands commands(state.device, &receipt.timer);

  const DVec3 eye = frame.camera.position;
  const Lens lens(frame);
  const Daylight daylight = daylight_of(frame);
  const bool blends = frame.kind != Frame::Kind::coverage && frame.effects.antialiasing;
  layout::Shading description = state.describe(frame, lens, daylight, blends);

  std::vector<DBox> moved = state.figures.update(frame.figures, eye, lens, daylight.light);
  std::vector<DBox> changed = state.scene.upload(eye);
  state.far_passes.begin_frame(commands, frame, daylight.light, changed);
  const bool lit = frame.kind != Frame::Kind::coverage;
  state.quads.begin_frame(frame.effects.glass && lit);
  const std::vector<DBox> moved_grids = state.scene.take_moved();
  moved.append_range(moved_grids);
  if (is_indoors(frame)) {
    state.shadows.suspend();
  } else {
    const double near = state.shadows.near_range();
    state.shadows.note_surroundings(frame.kind != Frame::Kind::live || state.far_passes.clearance() < near ||
                                    state.scene.has_mesh_near(eye, near));
    state.shadows.update(commands, eye, daylight.light, changed, moved, frame.kind != Frame::Kind::live);
  }
  state.shadows.describe(eye, description);
  changed.append_range(moved_grids);
  state.occupancy.follow(frame, changed, description);
  state.light_lamps(frame, lens, description);
  description.lamp_words = state.lamps.words();
  receipt.lamps = state.lamps.count();
  state.shading.uniforms().set(description);
  if (lit) state.occupancy.update(commands, state.shading.uniforms());
  layout::CullView view{.row_x = lens.row(0, description.jitter.x),
                        .row_y = lens.row(1, description.jitter.y),
                        .row_z = lens.row(2),
                        .pixels = frame.render_size,
                        .pixel_angle = description.pixel_angle};
  if (frame.portal && frame.portal_picture == nullptr) look_only_through(*frame.portal, view);
  state.quads.draw_camera(commands, view, state.shading.surfaces(), state.shading.depth(), receipt.draws);
  state.figures.draw_camera(commands, view, state.shading.surfaces(), state.shading.depth());
  if (frame.portal && frame.portal_picture != nullptr)
    state.portal.draw(commands, *frame.portal, view, {&state.shading.surfaces(), &state.shading.depth()});
  if (lit && frame.effects.plant_density > 0)
    state.plants.draw(commands, state.shading.uniforms(), state.shading.surfaces(), state.shading.depth());
  if (description.has_glass != 0)
    state.quads.draw_glass(commands, state.shading.glass_surfaces(), state.shading.glass_depth());
  receipt.fluid_quads =
      state.fluids.draw(commands, frame, lens, {view.row_x, view.row_y, view.row_z, view.pixel_angle});
  const bool has_fluid = receipt.fluid_quads > 0;
  // A GPU gains too little from the plainer shader to be worth a pause for compiling the other.
  const bool lively = state.ambience.update(frame, lens, has_fluid) || receipt.lamps > 0 || !state.device.software();
  receipt.particles = state.ambience.billboard_count();
  const gpu::Texture& picture =
      lit ? state.shading.shade(commands, frame, lively) : state.shading.coverage(commands, frame, has_fluid);
  if (frame.shown) state.compositor.draw(commands, picture, frame.overlay, target);
  TALUS_TRY(commands.submit());

  receipt.draws.request();
  state.awaited.splice(state.awaited.end(), state.spare, state.spare.begin());
  state.previous_lens = lens;
  state.blended_frames = frame.kind == Frame::Kind::live ? state.blended_frames + 1 : 0;
  return {};
}

void Renderer::rest() {
  State& state = *state_;
  if (!std::exchange(state.effects, {})) return;
  const Effects none{.shadow_cascades = 0, .occupancy_side = 64, .sky_rays = 0, .lamp_rays = 0};
  state.shadows.configure(none);
  state.occupancy.configure(none);
  state.shading.prepare({.effects = none});
  state.quads.rest();
  state.far_passes.rest();
  state.far_scene.rest();
}

std::size_t Renderer::poll() {
  State& state = *state_;
  state.device.poll();
  while (!state.awaited.empty()) {
    Receipt& receipt = state.awaited.front();
    if (receipt.timer.waiting() || receipt.draws.waiting()) break;
    state.report.gpu_ms = receipt.timer.take(state.report.passes).value_or(0);
    QuadPasses::CameraDraws draws;
    receipt.draws.take(std::as_writable_bytes(std::span(draws)));
    state.report.fluid_quads_drawn = receipt.fluid_quads;
    state.report.particles_drawn = receipt.particles;
    state.report.lamps_lit = receipt.lamps;
    state.report.quads_drawn = 0;
    for (const QuadPasses::Draw& draw : draws) state.report.quads_drawn += draw.quads;
    state.spare.splice(state.spare.end(), state.awaited, state.awaited.begin());
  }
  return state.awaited.size();
}

}  // namespace talus
