#include "render/shadows.hpp"

#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <bit>
#include <cmath>

namespace talus {
namespace {

constexpr int tile_count = layout::shadow_tiles;
static_assert(tile_count == 32, "a row of tiles is a word, and wraps by rotation");
// In tiles. More than half, so that pacing about one place moves nothing.
constexpr double slack = 0.9;
// The share of a cascade that is so far within the part in use that no filter of a coarser one reaches it.
constexpr double cascade_core = 0.86;
// Radians. The light has been set anew, or has passed between the sun and the moon.
constexpr float light_jump = 0.4F;
// Streaming can change most tiles of a wide cascade in every frame. So each frame redraws a share of those, or so many.
constexpr int frames_to_admit = 36;
constexpr int least_admitted = 6;
// A tile of a wide cascade holds ten times the quads, and is too far away for a tenth of a second's delay to show.
constexpr int least_admitted_afar = 2;
constexpr std::size_t near_cascades = 2;
// Waking redraws the whole cascade, so it does not rest at once.
constexpr std::uint64_t frames_before_rest = 20;
constexpr double depth_step = layout::shadow_depth / 4;

// The first and the end of the rectangle around some tiles.
std::pair<IVec2, IVec2> tile_bounds(std::span<const std::uint32_t> rows) {
  IVec2 first(tile_count);
  IVec2 end(0);
  for (int y = 0; y < tile_count; ++y) {
    if (rows[y] == 0) continue;
    first = glm::min(first, IVec2(std::countr_zero(rows[y]), y));
    end = glm::max(end, IVec2(std::bit_width(rows[y]), y + 1));
  }
  return {first, end};
}

}  // namespace

void Shadows::Cascade::add_tiles(IVec2 low, IVec2 high, Tiles& marks) const {
  low = glm::clamp(low, first, first + tile_count);
  high = glm::clamp(high, low, first + tile_count);
  for (int y = low.y; y < high.y; ++y) marks[y & (tile_count - 1)] |= std::rotl(row_bits(0, high.x - low.x), low.x);
}

Shadows::Tiles Shadows::Cascade::tiles(IVec2 low, IVec2 high) const {
  Tiles chosen{};
  add_tiles(low, high, chosen);
  return chosen;
}

void Shadows::Cascade::turn(const Vec3& towards, const DVec3& pivot) {
  const DVec3 place = seen(pivot);
  light = towards;
  const DVec3 ahead = glm::normalize(DVec3(towards));
  const DVec3 across = std::abs(ahead.y) < 1 ? glm::normalize(glm::cross(DVec3(0, 1, 0), ahead)) : DVec3(1, 0, 0);
  axes = {across, glm::cross(ahead, across), ahead};
  origin = pivot - axes * DVec3(glm::mod(DVec2(place), width), 0);
}

void Shadows::Cascade::follow(const DVec3& eye, bool restart) {
  if (restart || std::abs(eye.z - depth) > 0.6 * depth_step) {
    depth = std::round(eye.z / depth_step) * depth_step;
    stale.fill(~0U);
  }
  const DVec2 drift = glm::abs(DVec2(eye) - centre()) / tile_width();
  if (!restart && std::max(drift.x, drift.y) < slack) return;
  const IVec2 earlier = std::exchange(first, IVec2(glm::round(DVec2(eye) / tile_width())) - tile_count / 2);
  const Tiles kept = tiles(earlier, earlier + tile_count);
  for (int y = 0; y < tile_count; ++y) stale[y] |= ~kept[y];
}

void Shadows::Cascade::mark(std::span<const DBox> places, Tiles& marks) const {
  const DVec3 across = axes[0] / tile_width();
  const DVec3 up = axes[1] / tile_width();
  for (const DBox& place : places) {
    const DVec3 from_origin = place.centre() - origin;
    const DVec2 middle(glm::dot(across, from_origin), glm::dot(up, from_origin));
    const DVec2 reach = DVec2(glm::dot(glm::abs(across), place.size()), glm::dot(glm::abs(up), place.size())) / 2.0;
    add_tiles(glm::floor(middle - reach), glm::ceil(middle + reach), marks);
  }
}

void Shadows::Cascade::admit_waiting(int frames, int least) {
  int count = 0;
  for (const std::uint32_t row : waiting) count += std::popcount(row);
  for (int left = std::min(count, frames * std::max(least, count / frames_to_admit)); left > 0; --left) {
    while (waiting[next_row] == 0) next_row = (next_row + 1) % tile_count;
    const std::uint32_t tile = waiting[next_row] & -waiting[next_row];
    waiting[next_row] ^= tile;
    stale[next_row] |= tile;
    if (waiting[next_row] == 0) next_row = (next_row + 1) % tile_count;
  }
}

Shadows::Tiles Shadows::Cascade::take_stale(const Cascade* finer) {
  Tiles covered{};
  if (finer != nullptr && finer->light == light && finer->origin == origin) {
    const double core = finer->width / 2 * cascade_core;
    covered =
        tiles(glm::ceil((finer->centre() - core) / tile_width()), glm::floor((finer->centre() + core) / tile_width()));
  }
  Tiles taken;
  for (int y = 0; y < tile_count; ++y) {
    taken[y] = stale[y] & ~covered[y];
    stale[y] &= covered[y];
  }
  return taken;
}

void Shadows::configure(const Effects& effects) {
  const int count = effects.shadow_cascades;
  map_ = {device_, IVec2(count > 0 ? effects.shadow_side : 1), gpu::Format::depth32, gpu::Texture::attachment,
          std::max(count, 1)};
  cascades_.clear();
  for (int i = 0; i < count; ++i) {
    const double growth = std::pow(effects.shadow_far / effects.shadow_near, i / std::max(count - 1.0, 1.0));
    cascades_.push_back({.width = 2 * effects.shadow_near * growth});
  }
  turn_ = glm::radians(effects.shadow_turn);
}

unsigned Shadows::follow_light(const DVec3& eye, const Vec3& light, bool still) {
  unsigned turned = 0;
  Cascade* latest = nullptr;
  double most_overdue = 1;
  for (std::size_t layer = 0; layer < cascades_.size(); ++layer) {
    Cascade& cascade = cascades_[layer];
    const float behind = glm::distance(cascade.light, light);
    if (still ? behind > 0 : behind > light_jump) {
      cascade.origin = DVec3(0);
      cascade.turn(light, DVec3(0));
      turned |= 1U << layer;
    } else if (const double overdue = behind / std::ldexp(turn_, static_cast<int>(layer)); overdue > most_overdue) {
      // The first is seen too closely to wait for its turn.
      if (layer == 0) {
        cascade.turn(light, eye);
        turned |= 1;
      } else {
        latest = &cascade;
        most_overdue = overdue;
      }
    }
  }
  if (latest == nullptr) return turned;
  latest->turn(light, eye);
  return turned | 1U << (latest - cascades_.data());
}

void Shadows::update(gpu::Commands& commands, const DVec3& eye, const Vec3& light, std::span<const DBox> changed,
                     std::span<const DBox> moved, bool still) {
  ++frames_;
  const unsigned turned = follow_light(eye, light, still);
  for (std::size_t layer = 0; layer < cascades_.size(); ++layer) {
    Cascade& cascade = cascades_[layer];
    cascade.follow(cascade.seen(eye), (turned >> layer & 1) != 0);
    cascade.mark(moved, cascade.stirred);
    // From afar it does not show that a shadow follows its body only in every other frame.
    const bool follows = still || layer < near_cascades || (layer + frames_) % 2 == 0;
    for (int y = 0; y < tile_count && follows; ++y) cascade.stale[y] |= std::exchange(cascade.stirred[y], 0);
    cascade.mark(changed, layer == 0 ? cascade.stale : cascade.waiting);
    for (int y = 0; y < tile_count; ++y) {
      if (still) cascade.stale[y] |= cascade.waiting[y];
      cascade.waiting[y] &= ~cascade.stale[y];
    }
    // One cascade a frame, as each that is drawn at all costs several passes.
    if (layer > 0 && (layer - 1) == frames_ % (cascades_.size() - 1))
      cascade.admit_waiting(static_cast<int>(cascades_.size()) - 1,
                            layer < near_cascades ? least_admitted : least_admitted_afar);
  }
  const int first = first_in_use();
  for (int layer = first; layer < std::ssize(cascades_); ++layer) {
    redraw(commands, layer, eye, cascades_[layer].take_stale(layer > first ? &cascades_[layer - 1] : nullptr));
  }
}

// With fewer cascades, the next is too much coarser to stand in.
int Shadows::first_in_use() const { return lonely_frames_ > frames_before_rest && cascades_.size() > 2 ? 1 : 0; }

void Shadows::suspend() {
  for (Cascade& cascade : cascades_) cascade.light = Vec3(0);
}

// The range straddles up to four repeats of the texture, and the part in each is a view of its own.
void Shadows::redraw(gpu::Commands& commands, int layer, const DVec3& eye, const Tiles& stale) {
  const Cascade& cascade = cascades_[layer];
  const int tile_texels = map_.size().x / tile_count;
  for (const IVec2& part : {IVec2(0, 0), IVec2(1, 0), IVec2(0, 1), IVec2(1, 1)}) {
    const IVec2 repeat = (cascade.first & -tile_count) + part * tile_count;
    Tiles tiles = cascade.tiles(repeat, repeat + tile_count);
    for (int y = 0; y < tile_count; ++y) tiles[y] &= stale[y];
    if (tiles == Tiles{}) continue;

    const DVec3 centre(DVec2(repeat) * cascade.tile_width() + cascade.width / 2, cascade.depth);
    const layout::CullView view{.row_x = {cascade.axes[0] * (2 / cascade.width), 0},
                                .row_y = {cascade.axes[1] * (2 / cascade.width), 0},
                                .row_z = {cascade.axes[2] / double{layout::shadow_depth}, 0},
                                .origin = cascade.origin + cascade.axes * centre - eye,
                                .is_cascade = 1,
                                .pixels = map_.size(),
                                .tiles = std::bit_cast<decltype(view.tiles)>(tiles)};
    const auto [first, end] = tile_bounds(tiles);
    const IVec2 low = first * tile_texels;
    const IVec2 high = end * tile_texels;
    const QuadPasses::ShadowArea area{map_, layer, {low.x, map_.size().y - high.y}, high - low};
    quads_.draw_shadows(commands, view, area);
    figures_.draw_shadows(commands, view, area);
  }
}

void Shadows::describe(const DVec3& eye, layout::Shading& shading) const {
  for (std::size_t i = 0; i < cascades_.size(); ++i) {
    const Cascade& cascade = cascades_[i];
    const DVec3 seen = cascade.seen(eye);
    shading.cascade_x[i] = {cascade.axes[0], cascade.centre().x - seen.x};
    shading.cascade_y[i] = {cascade.axes[1], cascade.centre().y - seen.y};
    shading.cascade_z[i] = {cascade.axes[2], 0};
    shading.cascade_eyes[i] = {glm::fract(DVec2(seen.x, -seen.y) / cascade.width),
                               (seen.z - cascade.depth) / layout::shadow_depth + 0.5, cascade.width};
  }
  // Its centre is then so far off that no point is within it.
  if (first_in_use() > 0) shading.cascade_x[0].w = 1e9F;
}

}  // namespace talus
