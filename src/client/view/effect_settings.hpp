#pragma once

#include <vector>

#include "talus/host/settings.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {

/// For a window on a software adapter.
inline constexpr Effects low_effects{.shadow_cascades = 2,
                                     .shadow_side = 768,
                                     .shadow_near = 20,
                                     .shadow_far = 64,
                                     .shadow_turn = 6,
                                     .shadow_taps = 1,
                                     .occlusion_taps = 0,
                                     .occupancy_side = 192,
                                     .occupancy_levels = 3,
                                     .sky_rays = 0,
                                     .ray_spacing = 4,
                                     .lamps = 8,
                                     .lamp_rays = 0,
                                     .shaft_steps = 0,
                                     .cloud_steps = 1,
                                     .cloud_shadows = false,
                                     .reflections = false,
                                     .mirror_steps = 0,
                                     .noise_octaves = 2,
                                     .fluid_backs = false,
                                     .glass = false,
                                     .surface_detail = false,
                                     .plant_density = 0,
                                     .plant_reach = 16,
                                     .antialiasing = false,
                                     .eye_adaptation = false,
                                     .bloom = false};

/// For a picture that a software adapter takes when no quality is set.
inline constexpr Effects fair_effects{.shadow_cascades = 3,
                                      .shadow_side = 1024,
                                      .shadow_near = 14,
                                      .shadow_far = 180,
                                      .shadow_taps = 1,
                                      .occlusion_taps = 0,
                                      .occupancy_side = 256,
                                      .sky_rays = 4,
                                      .ray_spacing = 4,
                                      .lamps = 256,
                                      .lamp_rays = 2,
                                      .shaft_steps = 0,
                                      .cloud_steps = 8,
                                      .reflections = false,
                                      .mirror_steps = 14,
                                      .noise_octaves = 3,
                                      .plant_density = 200,
                                      .plant_reach = 20};

inline constexpr Effects low_still_effects = [] {
  Effects effects = fair_effects;
  effects.sky_rays = 0;
  effects.mirror_steps = 0;
  effects.eye_adaptation = false;
  effects.cloud_steps = 1;
  effects.surface_detail = false;
  effects.plant_density = 0;
  effects.bloom = false;
  return effects;
}();

inline constexpr Effects medium_effects{.shadow_cascades = 3,
                                        .shadow_near = 16,
                                        .shadow_far = 260,
                                        .shadow_turn = 0.09,
                                        .shadow_taps = 4,
                                        .occlusion_taps = 6,
                                        .occupancy_side = 256,
                                        .sky_rays = 1,
                                        .lamps = 256,
                                        .lamp_rays = 2,
                                        .shaft_steps = 12,
                                        .cloud_steps = 16,
                                        .mirror_steps = 16,
                                        .noise_octaves = 3,
                                        .plant_density = 260,
                                        .plant_reach = 30};

inline constexpr Effects high_effects{.occlusion_taps = 12, .lamp_rays = 3};

/// Defines a setting for each effect, and for its strength.
void add_effect_settings(std::vector<Setting>& settings);

/// Of a setting that is "on", "off", or "auto" for what the preset has.
bool is_switched_on(const Settings& settings, std::string_view name, bool in_preset);

/// Changes the effects of a frame, which are a preset's, to those that are set, and tunes them.
void apply_effect_settings(const Settings& settings, Frame& frame);

}  // namespace talus
