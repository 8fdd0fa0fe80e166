#include "platform/gamepad.hpp"

#include <algorithm>
#include <utility>

namespace talus {
namespace {

constexpr float dead_zone = 0.2F;
// Apart, so that a trembling thumb does not press again and again.
constexpr float pressed_from = 0.5F;
constexpr float released_below = 0.35F;

float beyond_dead_zone(float amount) { return std::clamp((amount - dead_zone) / (1 - dead_zone), 0.0F, 1.0F); }

}  // namespace

void Gamepad::set(Button button, float amount) {
  Control& control = controls_[static_cast<int>(button) - static_cast<int>(Button::pad_south)];
  const bool tilts =
      button >= Button::left_stick_left || button == Button::left_trigger || button == Button::right_trigger;
  if (std::exchange(control.amount, amount) != amount && tilts) events_.emplace_back(TiltEvent{button, amount});
  const bool down = amount >= (control.down ? released_below : pressed_from);
  if (std::exchange(control.down, down) != down) events_.emplace_back(ButtonEvent{button, down});
}

void Gamepad::press(Button button, float amount) { set(button, beyond_dead_zone(amount)); }

void Gamepad::move_stick(int axis, float amount) {
  Vec2& stick = sticks_[axis / 2];
  stick[axis % 2] = amount;
  // The dead zone is round, so that it bends no direction.
  const float length = glm::length(stick);
  const Vec2 tilt = stick * (beyond_dead_zone(length) / std::max(length, dead_zone));
  int way = 4 * (axis / 2);
  for (const float along : {-tilt.x, tilt.x, -tilt.y, tilt.y})
    set(button_after(Button::left_stick_left, way++), std::max(0.0F, along));
}

void Gamepad::release() {
  sticks_ = {};
  for (int control = 0; control < controls; ++control) set(button_after(Button::pad_south, control), 0);
}

std::optional<InputEvent> Gamepad::next_event() {
  if (events_.empty()) return std::nullopt;
  InputEvent event = std::move(events_.front());
  events_.pop_front();
  return event;
}

}  // namespace talus
