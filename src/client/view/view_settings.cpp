#include "client/view/view_settings.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

#include "client/view/effect_settings.hpp"
#include "talus/gen/level.hpp"

namespace talus {
namespace {

struct Preset {
  std::string_view name;
  Detail detail;
  const Effects& effects;
  int samples;
  AmbienceBudget ambience;
};

constexpr Preset low{
    "low",
    {.view_distance = 20'000, .full_voxels = 200, .ring_voxels = 120, .style = {.net_cells = 72, .prop_heights = 35}},
    low_effects,
    1,
    {.particles = 1200, .lamps = 6, .wildlife = false}};

// A picture may take seconds where a frame may not.
constexpr Preset low_still{"low",
                           {.view_distance = 60'000,
                            .full_voxels = 560,
                            .ring_voxels = 240,
                            .style = {.net_cells = 128, .prop_heights = 90},
                            .focus_levels = 2},
                           low_still_effects,
                           3,
                           {.particles = 6000, .lamps = 16}};

constexpr Preset fair{"auto", low_still.detail, fair_effects, 4, low_still.ambience};

constexpr Preset medium{"medium",
                        {.view_distance = 100'000,
                         .full_voxels = 660,
                         .ring_voxels = 240,
                         .style = {.net_cells = 160, .prop_heights = 200},
                         .focus_levels = 4},
                        medium_effects,
                        6,
                        {.particles = 6000, .lamps = 64}};

constexpr Preset high{"high",
                      {.view_distance = 200'000,
                       .full_voxels = 660,
                       .ring_voxels = 300,
                       .style = {.net_cells = 200, .prop_heights = 400},
                       .focus_levels = 4},
                      high_effects,
                      12,
                      {}};

// Beyond this a picture is sharp enough as it is, and the history would need hundreds of megabytes.
constexpr double most_blended_pixels = 4096 * 4096;
constexpr double most_full_voxels = 1280;
// The presets are for levels that split at this many edges of a chunk, and follow others only so far.
constexpr double usual_split = 2.5;
constexpr DVec2 split_factors(0.6, 1.4);
constexpr double least_net_cells = 64;
// Where there is no sky, every chunk has walls, and not just those of a sheet of ground.
constexpr double roofed_cube_factor = 0.7;
constexpr double roofed_net_factor = 0.8;

const Preset& preset_for(const std::string& quality, bool software, Frame::Kind kind) {
  if (quality == "medium") return medium;
  if (quality == "high" || (quality == "auto" && !software)) return high;
  if (kind == Frame::Kind::live) return low;
  return quality == "low" ? low_still : fair;
}

void suit_level(const Snapshot& world, Detail& detail) {
  const gen::Appearance& appearance = world.level->appearance();
  const gen::DetailPlan& plan = appearance.detail;
  const double factor = std::clamp(plan.split / usual_split, split_factors.x, split_factors.y);
  const std::string& style = world.settings->word("style");
  detail.view_distance =
      std::min(detail.view_distance, std::max(plan.top_radius, 1) * chunk_edge * plan.coarsest_voxel);
  detail.style.smooth = style == "auto" ? appearance.smooth : style == "smooth";
  detail.style.net_cells =
      std::max(detail.style.net_cells * factor * (appearance.roofed ? roofed_net_factor : 1), least_net_cells);
  if (detail.style.smooth) {
    detail.full_voxels = detail.style.net_cells;
  } else if (appearance.roofed) {
    detail.full_voxels *= roofed_cube_factor * std::min(factor, 1.0);
    detail.ring_voxels *= roofed_cube_factor;
  }
}

}  // namespace

std::vector<Setting> view_settings() {
  std::vector<Setting> settings{
      {.name = "view_distance", .initial = 0.0, .max = 200'000},
      {.name = "detail_distance", .initial = 0.0, .max = 1000},
      {.name = "render_scale", .initial = 0.0, .max = 1},
      {.name = "particles", .initial = true},
      {.name = "field_of_view", .initial = 60.0, .min = 10, .max = 140},
      {.name = "overlay", .initial = std::string("none"), .choices = {"none", "chunks", "planning"}}};
  add_effect_settings(settings);
  return settings;
}

ViewPlan plan_view(const Snapshot& world, bool software, Frame::Kind kind, IVec2 size, const Effort& effort) {
  const Settings& settings = *world.settings;
  const double voxel_size = world.voxel_size;
  const Preset& preset = preset_for(settings.word("quality"), software, kind);
  ViewPlan plan{preset.name,
                preset.detail,
                {.kind = kind, .render_size = size, .effects = preset.effects},
                preset.samples,
                preset.ambience};
  Frame& frame = plan.frame;
  suit_level(world, plan.detail);
  frame.appearance = &world.level->appearance();
  frame.roofed = frame.appearance->roofed;
  if (const double metres = settings.number("view_distance"); metres > 0) plan.detail.view_distance = metres;
  if (const double metres = settings.number("detail_distance"); metres > 0) {
    plan.detail.full_voxels = std::min(metres / voxel_size, most_full_voxels);
  }
  frame.voxel_size = voxel_size;
  apply_effect_settings(settings, frame);
  plan.ambience.wildlife = is_switched_on(settings, "motes", plan.ambience.wildlife && settings.flag("particles"));
  if (!settings.flag("particles")) plan.ambience.particles = 0;
  frame.field_of_view = settings.number("field_of_view");
  frame.time_of_day = settings.number("time_of_day");
  const float night = glm::smoothstep(-0.02F, -0.15F, daylight_at(frame.time_of_day).sun.y);
  plan.ambience.lantern = settings.word("lantern") == "auto" ? night : settings.word("lantern") == "on" ? 1 : 0;
  frame.view_distance = plan.detail.view_distance;

  const double pixels = static_cast<double>(size.x) * size.y;
  if (kind == Frame::Kind::live) {
    double scale = settings.number("render_scale");
    if (scale == 0) scale = software ? std::min(1.0, std::sqrt(effort.pixels / pixels)) : 1;
    if (software && settings.word("quality") == "auto" && settings.number("detail_distance") == 0) {
      plan.detail.scale = effort.ring_scale;
    }
    frame.render_size = glm::max(IVec2(glm::round(DVec2(size) * scale)), 1);
    return plan;
  }
  plan.detail.still = picture_reach(frame);
  if (kind == Frame::Kind::coverage || pixels > most_blended_pixels) {
    frame.effects.antialiasing = false;
    plan.samples = 1;
  }
  if (kind == Frame::Kind::coverage) frame.effects.shadow_cascades = 0;
  return plan;
}

Vec2 picture_reach(const Frame& frame) {
  return DVec2(frame.render_size) * (std::tan(glm::radians(frame.field_of_view) / 2) / frame.render_size.y);
}

}  // namespace talus
