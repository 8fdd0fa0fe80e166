#pragma once

#include <array>
#include <deque>
#include <optional>

#include "talus/platform/input.hpp"

namespace talus {

/// Turns the raw readings of a gamepad into events.
class Gamepad {
 public:
  /// `amount` is from 0 to 1.
  void press(Button button, float amount);
  /// The axes are the left stick's right and down, then the right one's. `amount` is from -1 to 1.
  void move_stick(int axis, float amount);
  /// For one that was unplugged.
  void release();

  std::optional<InputEvent> next_event();

 private:
  static constexpr int controls = static_cast<int>(Button::right_stick_down) - static_cast<int>(Button::pad_south) + 1;

  struct Control {
    float amount = 0;
    bool down = false;
  };

  void set(Button button, float amount);

  std::array<Control, controls> controls_{};
  std::array<Vec2, 2> sticks_{};
  std::deque<InputEvent> events_;
};

}  // namespace talus
