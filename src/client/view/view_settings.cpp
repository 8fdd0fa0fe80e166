#include "client/view/view_settings.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

struct Preset {
  std::string_view name;
  Detail detail;
  Effects effects;
  int samples;
  AmbienceBudget ambience;
};

constexpr Preset low{"low",
                     {.view_distance = 600, .full_voxels = 200, .ring_voxels = 120},
                     {.shadow_cascades = 2,
                      .shadow_side = 768,
                      .shadow_near = 20,
                      .shadow_far = 64,
                      .shadow_taps = 1,
                      .occlusion_taps = 0,
                      .reflections = false,
                      .antialiasing = false,
                      .cloud_side = 512,
                      .mirror_steps = 0,
                      .noise_octaves = 2,
                      .fluid_backs = false},
                     1,
                     {.particles = 1200, .lamps = 6}};

// A picture may take seconds where a frame may not.
constexpr Preset low_still{"low",
                           {.view_distance = 700, .full_voxels = 560, .ring_voxels = 240},
                           {.shadow_cascades = 3,
                            .shadow_side = 1024,
                            .shadow_near = 14,
                            .shadow_far = 180,
                            .shadow_taps = 1,
                            .occlusion_taps = 4,
                            .reflections = false,
                            .cloud_side = 768,
                            .mirror_steps = 14,
                            .noise_octaves = 3},
                           4,
                           {.particles = 6000, .lamps = 16}};

constexpr Preset medium{"medium",
                        {.view_distance = 700, .full_voxels = 660, .ring_voxels = 240},
                        {.shadow_cascades = 3,
                         .shadow_near = 16,
                         .shadow_far = 260,
                         .shadow_taps = 4,
                         .occlusion_taps = 6,
                         .cloud_side = 1024,
                         .mirror_steps = 16,
                         .noise_octaves = 3},
                        6,
                        {.particles = 6000, .lamps = 16}};

constexpr Preset high{
    "high", {.view_distance = 900, .full_voxels = 660, .ring_voxels = 300}, {.occlusion_taps = 12}, 12, {}};

// Beyond this a picture is sharp enough as it is, and the history would need hundreds of megabytes.
constexpr double most_blended_pixels = 4096 * 4096;
constexpr double most_full_voxels = 1280;

const Preset& preset_for(const std::string& quality, bool software, Frame::Kind kind) {
  if (quality == "medium") return medium;
  if (quality == "high" || (quality == "auto" && !software)) return high;
  return kind == Frame::Kind::live ? low : low_still;
}

}  // namespace

std::vector<Setting> view_settings() {
  return {{.name = "view_distance", .initial = 0.0, .max = 4000},
          {.name = "detail_distance", .initial = 0.0, .max = 1000},
          {.name = "render_scale", .initial = 0.0, .max = 1},
          {.name = "shadows", .initial = true},
          {.name = "particles", .initial = true},
          {.name = "field_of_view", .initial = 60.0, .min = 10, .max = 140}};
}

ViewPlan plan_view(const Settings& settings, double voxel_size, bool software, Frame::Kind kind, IVec2 size,
                   const Effort& effort) {
  const Preset& preset = preset_for(settings.word("quality"), software, kind);
  ViewPlan plan{preset.name,
                preset.detail,
                {.kind = kind, .render_size = size, .effects = preset.effects},
                preset.samples,
                preset.ambience};
  Frame& frame = plan.frame;
  if (const double metres = settings.number("view_distance"); metres > 0) plan.detail.view_distance = metres;
  if (const double metres = settings.number("detail_distance"); metres > 0) {
    plan.detail.full_voxels = std::min(metres / voxel_size, most_full_voxels);
  }
  if (!settings.flag("shadows")) frame.effects.shadow_cascades = 0;
  if (!settings.flag("particles")) plan.ambience.particles = 0;
  frame.field_of_view = settings.number("field_of_view");
  frame.time_of_day = settings.number("time_of_day");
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
  plan.detail.still = Vec2(DVec2(size) * (std::tan(glm::radians(frame.field_of_view) / 2) / size.y));
  if (kind == Frame::Kind::coverage || pixels > most_blended_pixels) {
    frame.effects.antialiasing = false;
    plan.samples = 1;
  }
  if (kind == Frame::Kind::coverage) frame.effects.shadow_cascades = 0;
  return plan;
}

}  // namespace talus
