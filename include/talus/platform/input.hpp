#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "talus/core/math.hpp"

namespace talus {

/// A mouse button, a key, or a control of a gamepad. Keys are named by their place on a US keyboard, whatever the
/// layout, and a gamepad's buttons by their place too. Each way of a stick counts as a button. All gamepads act as one.
// clang-format off
enum class Button : std::uint8_t {
  mouse_left, mouse_right, mouse_middle,
  a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z,
  digit1, digit2, digit3, digit4, digit5, digit6, digit7, digit8, digit9, digit0,
  f1, f2, f3, f4, f5, f6, f7, f8, f9, f10, f11, f12,
  space, enter, escape, tab, backspace, erase, home, end, left, right, up, down, left_bracket, right_bracket,
  left_shift, right_shift, left_control, right_control, left_alt, right_alt,
  pad_south, pad_east, pad_west, pad_north, left_bumper, right_bumper, left_trigger, right_trigger, pad_back, pad_start,
  left_stick_click, right_stick_click, pad_up, pad_down, pad_left, pad_right,
  left_stick_left, left_stick_right, left_stick_up, left_stick_down,
  right_stick_left, right_stick_right, right_stick_up, right_stick_down,
};
// clang-format on

constexpr bool is_on_gamepad(Button button) { return button >= Button::pad_south; }

/// The button `steps` after `first`, within a run such as the letters or the digits.
constexpr Button button_after(Button first, int steps) { return static_cast<Button>(static_cast<int>(first) + steps); }

/// A held key does not repeat.
struct ButtonEvent {
  Button button = Button::mouse_left;
  bool down = false;
};

/// How far a stick or a trigger is pushed, from 0 to 1, beyond its dead zone. It also goes down and up, about halfway.
struct TiltEvent {
  Button button = Button::left_stick_left;
  float amount = 0;
};

struct PointerEvent {
  Vec2 position{0};  ///< Pixels from the top left; meaningless while the mouse is captured.
  Vec2 motion{0};    ///< Counts of the mouse, right and down.
};

struct WheelEvent {
  int steps = 0;  ///< Positive away from the user.
};

struct TextEvent {
  std::string utf8;
};

/// The window no longer has the keyboard, and has let go of the mouse.
struct FocusLostEvent {};

struct CloseEvent {};

/// A file was dragged on to the window.
struct DropEvent {
  std::string path;
};

using InputEvent =
    std::variant<ButtonEvent, TiltEvent, PointerEvent, WheelEvent, TextEvent, FocusLostEvent, CloseEvent, DropEvent>;

}  // namespace talus
