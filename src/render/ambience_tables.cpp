#include "render/ambience_tables.hpp"

#include <algorithm>

#include "render/shaders.hpp"

namespace talus {
namespace {

constexpr int tile_words = 2;
constexpr int most_tiles_across = 64;
// Of a billboard in a tile. The farthest billboards are left out of a frame that would have more.
constexpr int most_listings = 1 << 20;
// Pixels. Anything smaller is drawn this large and fainter, or it would twinkle.
constexpr float least_radius = 0.9F;

// From the top left. `seen` is in the camera's axes.
Vec2 pixel_of(const Vec3& seen, const Frame& frame, const Lens& lens) {
  return (Vec2(seen.x, -seen.y) / (lens.reach * seen.z) + 1.0F) * Vec2(frame.render_size) / 2.0F;
}

}  // namespace

AmbienceTables::AmbienceTables(gpu::Device& device)
    : device_(device),
      uniforms_(device, sizeof(layout::Lively), gpu::Buffer::uniform),
      eddies_(device, IVec2(layout::eddy_side), gpu::Format::rgba8, gpu::Texture::copy) {}

AmbienceTables::Area AmbienceTables::area_of(const Vec2& low_pixel, const Vec2& high_pixel) const {
  const auto side = static_cast<float>(lively_.tile_groups * layout::pixel_group);
  return {glm::clamp(glm::floor(low_pixel / side), Vec2(0), Vec2(tile_count_)),
          glm::clamp(glm::ceil(high_pixel / side), Vec2(0), Vec2(tile_count_))};
}

void AmbienceTables::project_particles(const Frame& frame, const Lens& lens) {
  std::vector<std::pair<float, const Particle*>> by_range;
  for (const Particle& particle : frame.ambience.particles) {
    const Vec3 seen = Vec3(particle.at - frame.camera.position) * lens.axes;
    if (seen.z > 0.4F * particle.radius + 0.15F) by_range.emplace_back(glm::length(seen), &particle);
  }
  std::ranges::sort(by_range);

  billboards_.clear();
  areas_.clear();
  int listings = 0;
  for (const auto& [range, particle] : by_range) {
    const Vec3 position = particle->at - frame.camera.position;
    const Vec3 seen = position * lens.axes;
    const float scale = static_cast<float>(frame.render_size.y) / (2 * lens.reach.y * seen.z);  // Pixels a metre.
    const Vec3 streak = particle->streak * lens.axes * scale;
    const float streak_length = glm::length(Vec2(streak));
    const Vec2 along = streak_length > 1e-3F ? Vec2(streak.x, -streak.y) / streak_length : Vec2(0, -1);
    const Vec2 across(-along.y, along.x);
    const float radius = std::max(particle->radius * scale, least_radius);
    const Vec2 centre = pixel_of(seen, frame, lens);
    const Vec2 extent = radius + glm::abs(along) * streak_length;
    const Area area = area_of(centre - extent, centre + extent);
    if (area.size() == 0 || range > frame.view_distance) continue;
    listings += area.size();
    if (listings > most_listings) break;

    const float nearness = glm::smoothstep(0.4F * particle->radius + 0.15F, 1.5F * particle->radius + 0.3F, seen.z);
    areas_.push_back(area);
    billboards_.push_back({.axes = {across / radius, along / (radius + streak_length)},
                           .centre = centre,
                           .range = range,
                           .radius = particle->radius,
                           .color = particle->color,
                           .opacity = particle->opacity * nearness * particle->radius * scale / radius,
                           .shape = static_cast<std::uint32_t>(particle->shape),
                           .seed = glm::fract(particle->seed * Vec2(1, 61)) * 64.0F,
                           .age = particle->age});
  }
}

void AmbienceTables::list_billboards() {
  const auto for_each_end = [&](const Area& area, const auto& visit) {
    for (int y = area.low.y; y < area.high.y; ++y) {
      for (int x = area.low.x; x < area.high.x; ++x) visit(tiles_[tile_words * (y * tile_count_.x + x) + 1]);
    }
  };
  for (const Area& area : areas_) for_each_end(area, [](std::uint32_t& count) { ++count; });
  const std::size_t headers = tiles_.size();
  std::uint32_t next = headers;
  for (std::size_t header = 0; header < headers; header += tile_words) {
    tiles_[header] = next;
    next += std::exchange(tiles_[header + 1], next);
  }
  tiles_.resize(next);
  for (std::uint32_t index = 0; index < areas_.size(); ++index) {
    for_each_end(areas_[index], [&](std::uint32_t& end) { tiles_[end++] = index; });
  }
}

// Only the rectangle around the eddies is written, with a still border.
void AmbienceTables::paint_eddies(const Ambience& ambience, const DVec3& eye) {
  constexpr int reach = layout::eddy_side / 2 - 2;
  const DVec2 eye_cell = DVec2(eye.x, eye.z) / ambience.eddy_size;
  const auto is_near = [&](const Eddy& eddy) {
    const IVec2 gap = glm::abs(eddy.cell - IVec2(eye_cell));
    return std::max(gap.x, gap.y) <= reach;
  };
  IVec2 low = IVec2(eye_cell) + reach;
  IVec2 high = IVec2(eye_cell) - reach;
  for (const Eddy& eddy : ambience.eddies) {
    if (!is_near(eddy)) continue;
    low = glm::min(low, eddy.cell - 1);
    high = glm::max(high, eddy.cell + 2);
  }
  if (low.x >= high.x) return;
  const IVec2 size = high - low;
  std::vector<std::uint8_t> texels(std::size_t{4} * size.x * size.y);
  for (std::size_t texel = 0; texel < texels.size(); texel += 4) texels[texel] = texels[texel + 1] = 128;
  for (const Eddy& eddy : ambience.eddies) {
    if (!is_near(eddy)) continue;
    std::uint8_t* texel = &texels[std::size_t{4} * ((eddy.cell.y - low.y) * size.x + eddy.cell.x - low.x)];
    const Vec2 velocity = glm::clamp(eddy.velocity / layout::max_eddy_speed, -1.0F, 1.0F) * 127.0F + 128.5F;
    texel[0] = static_cast<std::uint8_t>(velocity.x);
    texel[1] = static_cast<std::uint8_t>(velocity.y);
    texel[2] = static_cast<std::uint8_t>(std::clamp(eddy.foam, 0.0F, 1.0F) * 255);
  }
  eddies_.write({0, 0}, size, texels);
  lively_.eddy_eye = eye_cell - DVec2(low);
  lively_.eddy_texels = size;
}

bool AmbienceTables::update(const Frame& frame, const Lens& lens, bool has_fluid) {
  const Ambience& ambience = frame.ambience;
  const Submersion submersion = ambience.submersion.value_or(Submersion());
  const IVec2 groups = groups_covering(frame.render_size);
  const int tile_groups = (std::max(groups.x, groups.y) - 1) / most_tiles_across + 1;
  tile_count_ = (groups - 1) / tile_groups + 1;
  lively_ = {.pattern_eye = glm::mod(frame.camera.position, double{layout::ripple_period}),
             .eddies_a_metre = static_cast<float>(1 / ambience.eddy_size),
             .has_fluid = has_fluid ? 1U : 0U,
             .immersed_in = static_cast<std::uint32_t>(palette_index(submersion.fluid)),
             .eye_depth = submersion.depth,
             .tile_groups = static_cast<std::uint32_t>(tile_groups),
             .tiles_across = static_cast<std::uint32_t>(tile_count_.x)};
  tiles_.assign(std::size_t{tile_words} * tile_count_.x * tile_count_.y, 0);
  project_particles(frame, lens);
  lively_.billboard_count = billboards_.size();
  list_billboards();
  if (has_fluid) paint_eddies(ambience, frame.camera.position);
  uniforms_.set(lively_);
  upload_all(device_, billboard_table_, billboards_);
  upload_all(device_, tile_table_, tiles_);
  return has_fluid || ambience.submersion || !billboards_.empty();
}

}  // namespace talus
