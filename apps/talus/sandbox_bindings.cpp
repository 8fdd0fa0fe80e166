#include "sandbox_bindings.hpp"

#include "toolbelt.hpp"

namespace talus {

void add_sandbox_bindings(Bindings& bindings) {
  using enum Button;
  const auto add = [&](std::initializer_list<Binding> some) {
    for (const Binding& binding : some) bindings.add(binding);
  };
  add({{"forward", "Forward", w, left_stick_up},
       {"back", "Back", s, left_stick_down},
       {"left", "Left", a, left_stick_left},
       {"right", "Right", d, left_stick_right},
       {"look_up", "Look up", up, right_stick_up},
       {"look_down", "Look down", down, right_stick_down},
       {"look_left", "Look left", left, right_stick_left},
       {"look_right", "Look right", right, right_stick_right},
       {"jump", "Jump, rise, brake", space, pad_south},
       {"sink", "Sink, pound", left_shift, pad_east},
       {"boost", "Fly fast", left_control, left_stick_click},
       {"fly", "Fly, set upright", f, pad_north},
       {"use", "Use, kick", mouse_left, right_trigger},
       {"build", "Build", mouse_right, left_trigger},
       {"smaller", "Smaller", left_bracket, pad_down},
       {"larger", "Larger", right_bracket, pad_up},
       {"previous_tool", "Previous tool", {}, left_bumper},
       {"next_tool", "Next tool", {}, right_bumper}});
  for (int slot = 0; const Tool& tool : Toolbelt::tools())
    bindings.add({tool.command, tool.name, button_after(digit1, slot++)});
  add({{"crate", "Toss a crate", b, pad_left},
       {"rope", "Hang a rope", t},
       {"clear", "Clear debris", x},
       {"truck", "Bring a truck", g, pad_right},
       {"board", "Get in or out", q, pad_west},
       {"platformer", "Platformer", m, pad_back},
       {"blasts", "Pounds blast", n},
       {"builder", "Hero builder", h},
       {"free_camera", "Free camera", v, right_stick_click},
       {"valley", "Valley portal", f1},
       {"continent", "Continent portal", f2},
       {"arcology", "Arcology portal", f4},
       {"citadel", "Citadel portal", f6},
       {"chunks", "Show chunks", f7},
       {"planning", "Show planning", f8},
       {"save", "Save", f5},
       {"load", "Load", f9},
       {"record", "Record", r},
       {"replay", "Replay", p},
       {"menu", "Menu", tab, pad_start}});
}

bool is_in_play(Client& client) { return client.window().mouse_captured() || client.bindings().uses_gamepad(); }

std::string movement_hint(const Bindings& bindings) { return bindings.hint({"forward", "left", "back", "right"}); }

}  // namespace talus
