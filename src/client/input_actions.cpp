#include "talus/client/input_actions.hpp"

#include <algorithm>

#include "talus/core/error.hpp"

namespace talus {

void InputActions::define(std::string name, std::vector<Button> buttons, std::function<void()> on_press) {
  actions_.push_back({std::move(name), std::move(buttons), std::move(on_press)});
}

void InputActions::define(std::string name, std::function<void()> on_press) {
  TALUS_ASSERT(bindings_ != nullptr && bindings_->find(name) != nullptr);
  actions_.push_back({std::move(name), {}, std::move(on_press)});
}

bool InputActions::answers(const Action& action, Button button) const {
  const Binding* own = bindings_ != nullptr ? bindings_->find(action.name) : nullptr;
  const Binding* taken = own != nullptr ? bindings_->find(button) : nullptr;
  return taken != nullptr ? taken == own : std::ranges::count(action.buttons, button) != 0;
}

bool InputActions::handle(const InputEvent& event) {
  if (std::holds_alternative<FocusLostEvent>(event)) {
    down_.clear();
    tilts_.clear();
  }
  if (const auto* tilt = std::get_if<TiltEvent>(&event)) {
    tilts_[tilt->button] = tilt->amount;
    return std::ranges::any_of(actions_, [&](const Action& action) { return answers(action, tilt->button); });
  }
  const auto* change = std::get_if<ButtonEvent>(&event);
  if (change == nullptr) return false;
  std::erase(down_, change->button);
  if (change->down) down_.push_back(change->button);
  bool known = false;
  for (const Action& action : actions_) {
    if (!answers(action, change->button)) continue;
    known = true;
    if (change->down && action.on_press) action.on_press();
  }
  return known;
}

const InputActions::Action& InputActions::action_named(std::string_view name) const {
  const auto action = std::ranges::find(actions_, name, &Action::name);
  TALUS_ASSERT(action != actions_.end());
  return *action;
}

bool InputActions::held(std::string_view name) const {
  const Action& action = action_named(name);
  return std::ranges::any_of(down_, [&](Button button) { return answers(action, button); });
}

float InputActions::amount(std::string_view name) const {
  const Action& action = action_named(name);
  if (std::ranges::any_of(down_, [&](Button button) { return answers(action, button) && !tilts_.contains(button); }))
    return 1;
  float most = 0;
  for (const auto& [button, tilt] : tilts_) most = answers(action, button) ? std::max(most, tilt) : most;
  return most;
}

}  // namespace talus
