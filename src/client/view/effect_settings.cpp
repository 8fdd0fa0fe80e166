#include "client/view/effect_settings.hpp"

#include <array>

namespace talus {
namespace {

template <class Amount>
struct EffectSwitch {
  const char* name;
  Amount Effects::* amount;
};

constexpr std::array<EffectSwitch<int>, 7> counted_effects{{{"ambient_occlusion", &Effects::occlusion_taps},
                                                            {"sky_occlusion", &Effects::sky_rays},
                                                            {"lamps", &Effects::lamps},
                                                            {"lamp_shadows", &Effects::lamp_rays},
                                                            {"light_shafts", &Effects::shaft_steps},
                                                            {"clouds", &Effects::cloud_steps},
                                                            {"water_reflections", &Effects::mirror_steps}}};

constexpr std::array<EffectSwitch<bool>, 8> plain_effects{{{"cloud_shadows", &Effects::cloud_shadows},
                                                           {"reflections", &Effects::reflections},
                                                           {"glass", &Effects::glass},
                                                           {"surface_detail", &Effects::surface_detail},
                                                           {"antialiasing", &Effects::antialiasing},
                                                           {"eye_adaptation", &Effects::eye_adaptation},
                                                           {"bloom", &Effects::bloom},
                                                           {"cel_shading", &Effects::cel_shading}}};

constexpr EffectSwitch<double> grass_effect{"grass", &Effects::plant_density};

struct Knob {
  const char* name;
  double Tuning::* value;
  double min;
  double max;
};

constexpr std::array<Knob, 13> knobs{{{"exposure", &Tuning::exposure, -8, 8},
                                      {"haze", &Tuning::haze, 0, 20},
                                      {"shaft_strength", &Tuning::shaft_strength, 0, 10},
                                      {"occlusion_strength", &Tuning::occlusion_strength, 0, 4},
                                      {"occlusion_radius", &Tuning::occlusion_radius, 0.05, 8},
                                      {"bloom_strength", &Tuning::bloom_strength, 0, 10},
                                      {"bloom_threshold", &Tuning::bloom_threshold, 0, 10},
                                      {"wind", &Tuning::wind, 0, 4},
                                      {"saturation", &Tuning::saturation, 0, 2},
                                      {"grading", &Tuning::grading, 0, 4},
                                      {"tilt_shift", &Tuning::tilt_shift, 0, 2},
                                      {"vignette", &Tuning::vignette, 0, 1},
                                      {"grain", &Tuning::grain, 0, 2}}};

// An effect that its preset leaves out is switched on as `medium` has it.
template <class Amount>
void apply_switch(const Settings& settings, const EffectSwitch<Amount>& effect, Effects& effects) {
  Amount& amount = effects.*effect.amount;
  if (!is_switched_on(settings, effect.name, amount != Amount())) {
    amount = Amount();
  } else if (amount == Amount()) {
    amount = std::is_same_v<Amount, bool> ? Amount(1) : medium_effects.*effect.amount;
  }
}

}  // namespace

void add_effect_settings(std::vector<Setting>& settings) {
  const auto add_switch = [&](const char* name) {
    settings.push_back({.name = name, .initial = std::string("auto"), .choices = {"auto", "on", "off"}});
  };
  settings.push_back({.name = "shadows", .initial = true});
  for (const auto& effect : counted_effects) add_switch(effect.name);
  for (const auto& effect : plain_effects) add_switch(effect.name);
  add_switch(grass_effect.name);
  add_switch("motes");
  add_switch("lantern");
  settings.push_back({.name = "tone_mapping", .initial = true});
  for (const Knob& knob : knobs)
    settings.push_back({.name = knob.name, .initial = Tuning().*knob.value, .min = knob.min, .max = knob.max});
}

bool is_switched_on(const Settings& settings, std::string_view name, bool in_preset) {
  return settings.word(name) == "auto" ? in_preset : settings.word(name) == "on";
}

void apply_effect_settings(const Settings& settings, Frame& frame) {
  Effects& effects = frame.effects;
  if (!settings.flag("shadows")) effects.shadow_cascades = 0;
  for (const auto& effect : counted_effects) apply_switch(settings, effect, effects);
  for (const auto& effect : plain_effects) apply_switch(settings, effect, effects);
  apply_switch(settings, grass_effect, effects);
  effects.cloud_shadows = is_switched_on(settings, "cloud_shadows", effects.cloud_shadows && effects.cloud_steps > 0);
  frame.tuning.tone_mapping = settings.flag("tone_mapping");
  for (const Knob& knob : knobs) frame.tuning.*knob.value = settings.number(knob.name);
}

}  // namespace talus
