#include "render/conditions.hpp"

#include <algorithm>
#include <cmath>

#include "talus/gen/appearance.hpp"

namespace talus {
namespace {

constexpr Vec3 open_ground_color(0.17F, 0.19F, 0.09F);
constexpr DVec2 cloud_drift(-3.6, 1.8);  // m/s, of their shadows.
constexpr double usual_haze_distance = 36'000;
constexpr double indoor_haze_distance = 420;
constexpr double haze_height = 2200;  // Metres over which it thins by e.
constexpr float usual_albedo = 0.2F;
constexpr Vec3 indoor_light(0.2F, 0.235F, 0.29F);
constexpr Vec3 indoor_air(0.1F, 0.13F, 0.165F);

float brightness_of(const Vec3& color) { return glm::dot(color, Vec3(0.25F, 0.65F, 0.1F)); }

gen::Atmosphere atmosphere_of(const Frame& frame) {
  return frame.appearance != nullptr ? frame.appearance->atmosphere : gen::Atmosphere();
}

// A level of dark materials that sets no exposure was made for a brighter sun.
float gain_for_albedo(const Frame& frame) {
  if (frame.appearance == nullptr || frame.appearance->atmosphere.exposure != 0) return 1;
  float logs = 0;
  float count = 0;
  for (const gen::Recipe& recipe : frame.appearance->recipes) {
    if (recipe.type == gen::Recipe::Type::plain || recipe.base == gen::Recipe().base) continue;
    logs += std::log(std::max(brightness_of(recipe.base), 0.01F));
    ++count;
  }
  return count > 0 ? std::clamp(std::pow(0.55F * usual_albedo / std::exp(logs / count), 1.4F), 1.0F, 2.2F) : 1;
}

// `gain` brightens what lights surfaces, and not the sky behind them.
void describe_sky(const Daylight& daylight, float gain, layout::Shading& shading) {
  shading.sun = {daylight.sun, glm::smoothstep(-0.02F, -0.2F, daylight.sun.y)};
  shading.light = {daylight.light, 0};
  shading.star_rotation = {daylight.stars.x, daylight.stars.y, daylight.stars.z, daylight.stars.w};
  shading.direct = {daylight.direct * gain, 1 / gain};
  shading.cloud_light = {daylight.on_clouds, 0};
  shading.zenith = {daylight.zenith, 0};
  shading.middle_sky = {daylight.middle_sky, 0};
  shading.horizon = {daylight.horizon, 0};
  shading.far_horizon = {daylight.far_horizon, 0};
  shading.ambient = {daylight.ambient * gain, 0};
  const Vec3 on_ground = (daylight.direct * std::max(daylight.light.y, 0.0F) + daylight.ambient) * gain;
  shading.ground = {open_ground_color * on_ground / gain, 0};
  shading.usual_brightness = usual_albedo * brightness_of(on_ground) / gain;
}

void describe_interior(const Vec3& ambient, float gain, layout::Shading& shading) {
  const Vec3 light = (ambient == Vec3(0) ? indoor_light : ambient) * gain;
  shading.is_indoors = 1;
  shading.sun = shading.light = {0.48F, 0.8F, 0.36F, 0};  // Only so that walls differ.
  shading.direct = {0, 0, 0, 1};
  shading.zenith = shading.middle_sky = shading.horizon = shading.far_horizon = {indoor_air, 0};
  shading.ambient = {0.9F * light, 0};
  shading.ground = {0.45F * light, 0};
  shading.everywhere = {0.3F * light, 0};
  shading.usual_brightness = 0.1F;
}

void describe_weather(const Frame& frame, const gen::Atmosphere& atmosphere, layout::Shading& shading) {
  const bool indoors = shading.is_indoors != 0;
  const DVec3& eye = frame.camera.position;
  const DVec2 drift = cloud_drift * frame.ambience.time;
  shading.cloud_eyes = {glm::fract((DVec2(eye.x, eye.z) + 3.0 * drift) / double{layout::cloud_period}),
                        glm::fract((DVec2(eye.x, eye.z) + drift) / double{layout::cloud_shadow_period})};
  shading.cloud_threshold = atmosphere.clouds > 0 ? static_cast<float>(0.84 - 0.42 * atmosphere.clouds) : 2;

  const double distance = atmosphere.haze_distance > 0 ? atmosphere.haze_distance
                          : indoors                    ? indoor_haze_distance
                                                       : usual_haze_distance;
  const double thinning = indoors ? 0 : 1 / haze_height;
  const double thinness = std::exp(-std::max(eye.y, 0.0) * thinning);
  // Mist gathers while the sun is low.
  const double lowness = indoors ? 0 : 1 - glm::smoothstep(0.1F, 0.55F, shading.sun.y);
  shading.haze = {atmosphere.haze_tint, frame.tuning.haze * thinness / distance};
  shading.haze_thinning = static_cast<float>(thinning);
  shading.mist = static_cast<float>(frame.tuning.haze * (0.13 + 0.07 * lowness) * thinness * thinness);
  shading.shaft_density = static_cast<float>((0.00012 + 0.0007 * lowness) * std::pow(thinness, 6)) * shading.direct.w;
  shading.eye_height = static_cast<float>(eye.y);
}

void describe_tuning(const Frame& frame, layout::Shading& shading) {
  const Tuning& tuning = frame.tuning;
  const auto narrow = [](double value) { return static_cast<float>(value); };
  shading.plant_density = narrow(frame.effects.plant_density);
  shading.plant_reach = narrow(frame.effects.plant_reach);
  shading.shaft_strength = narrow(tuning.shaft_strength);
  shading.occlusion_strength = narrow(1.2 * tuning.occlusion_strength);
  shading.occlusion_radius = narrow(tuning.occlusion_radius);
  shading.bloom_strength = frame.effects.bloom ? narrow(0.22 * tuning.bloom_strength) : 0;
  shading.bloom_threshold = narrow(tuning.bloom_threshold);
  shading.wind = narrow(tuning.wind);
  shading.tone_mapping = tuning.tone_mapping ? 1 : 0;
  shading.saturation = narrow(tuning.saturation);
  shading.grading = narrow(tuning.grading);
  shading.tilt_shift = narrow(tuning.tilt_shift);
  shading.vignette = narrow(tuning.vignette);
  shading.grain = narrow(tuning.grain);
}

}  // namespace

bool is_indoors(const Frame& frame) {
  if (frame.appearance == nullptr) return false;
  const gen::Atmosphere& atmosphere = frame.appearance->atmosphere;
  const auto has_strips = [](const gen::Recipe& recipe) { return recipe.emissive.chance > 0; };
  return atmosphere.indoors || (frame.roofed && !atmosphere.sun && !atmosphere.time_of_day &&
                                std::ranges::any_of(frame.appearance->recipes, has_strips));
}

Daylight daylight_of(const Frame& frame) {
  const gen::Atmosphere atmosphere = atmosphere_of(frame);
  return daylight_at(frame.time_of_day, atmosphere.sun
                                            ? SunPath::through(*atmosphere.sun, atmosphere.time_of_day.value_or(12))
                                            : SunPath());
}

void describe_conditions(const Frame& frame, const Daylight& daylight, layout::Shading& shading) {
  const gen::Atmosphere atmosphere = atmosphere_of(frame);
  const float gain = gain_for_albedo(frame);
  describe_sky(daylight, gain, shading);
  shading.everywhere = {atmosphere.ambient, 0};
  if (is_indoors(frame)) describe_interior(atmosphere.ambient, gain, shading);
  describe_weather(frame, atmosphere, shading);
  describe_tuning(frame, shading);
  shading.time = static_cast<float>(std::fmod(frame.ambience.time, layout::ripple_period));
  shading.exposure = static_cast<float>(std::exp2(atmosphere.exposure + frame.tuning.exposure));
  shading.greatest_gain = 5.5F;
}

}  // namespace talus
