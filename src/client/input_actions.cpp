#include "talus/client/input_actions.hpp"

#include <algorithm>

#include "talus/core/error.hpp"

namespace talus {

void InputActions::define(std::string name, std::vector<Button> buttons, std::function<void()> on_press) {
  actions_.push_back({std::move(name), std::move(buttons), std::move(on_press)});
}

bool InputActions::handle(const InputEvent& event) {
  if (std::holds_alternative<FocusLostEvent>(event)) down_.clear();
  const auto* change = std::get_if<ButtonEvent>(&event);
  if (change == nullptr) return false;
  std::erase(down_, change->button);
  if (change->down) down_.push_back(change->button);
  bool known = false;
  for (const Action& action : actions_) {
    if (std::ranges::count(action.buttons, change->button) == 0) continue;
    known = true;
    if (change->down && action.on_press) action.on_press();
  }
  return known;
}

bool InputActions::held(std::string_view name) const {
  const auto action = std::ranges::find(actions_, name, &Action::name);
  TALUS_ASSERT(action != actions_.end());
  return std::ranges::find_first_of(down_, action->buttons) != down_.end();
}

float InputActions::axis(std::string_view positive, std::string_view negative) const {
  return (held(positive) ? 1.0F : 0.0F) - (held(negative) ? 1.0F : 0.0F);
}

}  // namespace talus
