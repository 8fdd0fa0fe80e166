#include "render/shadows.hpp"

#include <glm/matrix.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr int tile_count = layout::shadow_tiles;
constexpr double tiles_per_step = 4;
// In steps. More than half, so that pacing about one place moves nothing.
constexpr double slack = 0.75;
// The share of a cascade that is so far within the part in use that no filter of a coarser one reaches it.
constexpr double cascade_core = 0.86;
constexpr double depth_step = layout::shadow_depth / 16;

}  // namespace

void Shadows::Cascade::follow(const DVec3& eye, bool restart) {
  const double across = tiles_per_step * 2 * half_width / tile_count;
  const DVec3 step(across, across, depth_step);
  if (!restart && max_component(glm::abs(eye - centre) / step) < slack) return;
  centre = glm::round(eye / step) * step;
  stale.fill(~0U);
}

DVec2 Shadows::Cascade::in_tiles(const DVec2& position) const {
  return glm::clamp(((position - DVec2(centre)) / half_width + 1.0) * (tile_count / 2.0), 0.0, double{tile_count});
}

void Shadows::Cascade::mark(const DBox& place) {
  const IVec2 low = glm::floor(in_tiles(place.min));
  const IVec2 high = glm::ceil(in_tiles(place.max));
  for (int y = low.y; y < high.y; ++y) stale[y] |= row_bits(low.x, high.x);
}

Shadows::Tiles Shadows::Cascade::take_stale(const Cascade* finer) {
  Tiles taken = stale;
  if (finer != nullptr) {
    const IVec2 low = glm::ceil(in_tiles(DVec2(finer->centre) - finer->half_width * cascade_core));
    const IVec2 high = glm::floor(in_tiles(DVec2(finer->centre) + finer->half_width * cascade_core));
    for (int y = low.y; y < high.y && low.x < high.x; ++y) taken[y] &= ~row_bits(low.x, high.x);
  }
  for (int y = 0; y < tile_count; ++y) stale[y] &= ~taken[y];
  return taken;
}

Shadows::Shadows(gpu::Device& device)
    : device_(device),
      clear_tiles_(device, load_shader(device, {"shadow_tiles.wgsl"}),
                   {.vertex = "tile_vertex", .depth = gpu::Depth::always}) {}

void Shadows::configure(const Effects& effects) {
  const int count = effects.shadow_cascades;
  const IVec2 size = count == 0 ? IVec2(1) : IVec2(count, 1) * effects.shadow_side;
  map_ = {device_, size, gpu::Format::depth32, gpu::Texture::attachment};
  cascades_.clear();
  for (int i = 0; i < count; ++i) {
    const double growth = std::pow(effects.shadow_far / effects.shadow_near, i / std::max(count - 1.0, 1.0));
    cascades_.push_back({effects.shadow_near * growth, QuadPasses::View(device_)});
  }
  light_ = Vec3(0);
}

void Shadows::update(gpu::Commands& commands, QuadPasses& quads, const DVec3& eye, const Vec3& light,
                     std::span<const DBox> changed) {
  const bool turned = light != light_;
  light_ = light;
  const DVec3 towards = glm::normalize(DVec3(light));
  const DVec3 across = glm::normalize(glm::cross(DVec3(0, 1, 0), towards));
  axes_ = {across, glm::cross(towards, across), towards};
  const DMat3 to_light = glm::transpose(axes_);

  for (Cascade& cascade : cascades_) cascade.follow(to_light * eye, turned);
  for (const DBox& place : changed) {
    const DBox seen = transformed(place, to_light, DVec3(0));
    for (Cascade& cascade : cascades_) cascade.mark(seen);
  }
  for (std::size_t i = 0; i < cascades_.size(); ++i) {
    const Tiles tiles = cascades_[i].take_stale(i > 0 ? &cascades_[i - 1] : nullptr);
    if (tiles != Tiles{}) redraw(commands, quads, i, eye, tiles);
  }
}

void Shadows::redraw(gpu::Commands& commands, QuadPasses& quads, std::size_t index, const DVec3& eye,
                     const Tiles& tiles) {
  Cascade& cascade = cascades_[index];
  layout::CullView description{.row_x = {axes_[0] / cascade.half_width, 0},
                               .row_y = {axes_[1] / cascade.half_width, 0},
                               .row_z = {axes_[2] / double{layout::shadow_depth}, 0},
                               .origin = axes_ * cascade.centre - eye,
                               .is_cascade = 1};
  description.tiles = std::bit_cast<decltype(description.tiles)>(tiles);
  quads.cull(commands, description, cascade.view);

  // A mesh that reaches beyond the cleared tiles writes the depths that are there already.
  gpu::RasterPass pass = commands.raster("shadows", {.depth = &map_});
  const int side = map_.size().y;
  pass.viewport({static_cast<int>(index) * side, 0}, IVec2(side));
  pass.use(clear_tiles_, {cascade.view.uniforms});
  pass.draw(6 * tile_count * tile_count);
  quads.draw_depth(pass, cascade.view);
}

void Shadows::describe(const DVec3& eye, layout::Shading& shading) const {
  shading.light_x = {axes_[0], 0};
  shading.light_y = {axes_[1], 0};
  shading.light = {axes_[2], 0};
  for (std::size_t i = 0; i < cascades_.size(); ++i) {
    shading.cascades[i] = {cascades_[i].centre - eye * axes_, cascades_[i].half_width};
  }
}

}  // namespace talus
