#include "ui/settings.hpp"

#include "scene/viewer.hpp"

namespace holdout {

Preferences read_settings(const std::string& file, Bindings& bindings) {
  using enum Button;
  for (const Binding& binding : std::initializer_list<Binding>{{"forward", "Up", w, left_stick_up},
                                                               {"back", "Down", s, left_stick_down},
                                                               {"left", "Left", a, left_stick_left},
                                                               {"right", "Right", d, left_stick_right},
                                                               {"aim_up", "Aim up", {}, right_stick_up},
                                                               {"aim_down", "Aim down", {}, right_stick_down},
                                                               {"aim_left", "Aim left", {}, right_stick_left},
                                                               {"aim_right", "Aim right", {}, right_stick_right},
                                                               {"jump", "Jump", space, pad_south},
                                                               {"dash", "Dash", left_shift, pad_east},
                                                               {"use", "Shoot or build", mouse_left, right_trigger},
                                                               {"mine", "Mine", mouse_right, left_trigger},
                                                               {"heal", "Medkit", h, pad_north},
                                                               {"craft", "Craft", tab, pad_west},
                                                               {"map", "Map", m, pad_back},
                                                               {"night", "Call the night", n, right_stick_click},
                                                               {"turn_left", "Turn left", q, pad_left},
                                                               {"turn_right", "Turn right", e, pad_right},
                                                               {"orbit", "Turn by dragging", mouse_middle},
                                                               {"zoom_in", "Zoom in", right_bracket, pad_up},
                                                               {"zoom_out", "Zoom out", left_bracket, pad_down},
                                                               {"save", "Save", f5},
                                                               {"load", "Load", f9},
                                                               {"pause", "Pause", p, pad_start},
                                                               {"previous_slot", "Previous slot", {}, left_bumper},
                                                               {"next_slot", "Next slot", {}, right_bumper}})
    bindings.add(binding);
  for (int slot = 1; slot <= 10; ++slot)
    bindings.add({format_text("slot_{}", slot), format_text("Slot {}", slot), button_after(digit1, slot - 1)});
  return {file,
          {{"volume", "Volume", {"0", "25", "50", "75", "100"}, 4},
           {"quality", "Quality", {"auto", "low", "medium", "high"}},
           {"tilt_shift", "Tilt-shift", {"on", "off"}},
           {"cel_shading", "Cel shading", {"off", "on"}},
           {"shake", "Screen shake", {"on", "off"}}},
          bindings};
}

Message settings_command(const Preferences& preferences) {
  return look_command(preferences["tilt_shift"] == "on")
      .add("volume", std::stod(preferences["volume"]) / 100)
      .add("quality", preferences["quality"])
      .add("cel_shading", preferences["cel_shading"] == "on");
}

std::vector<KeyHint> controls_summary(const Bindings& keys) {
  std::vector<KeyHint> hints{{keys.hint({"forward", "left", "back", "right"}), "Move"}};
  for (const char* action : {"jump", "dash", "use", "mine", "craft", "heal", "map", "night"})
    hints.push_back({keys.hint(action), keys.find(action)->label});
  hints.push_back({keys.uses_gamepad() ? "Pad" : keys.hint({"turn_left", "turn_right"}) + ", wheel", "Turn, zoom"});
  return hints;
}

}  // namespace holdout
