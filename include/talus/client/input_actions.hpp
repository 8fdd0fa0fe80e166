#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "talus/client/bindings.hpp"

namespace talus {

/// Gives buttons meanings, so that a game asks about "jump" and not about the space bar.
class InputActions {
 public:
  InputActions() = default;
  /// An action that `bindings` names follows the player's choice there. They must outlive it.
  explicit InputActions(const Bindings& bindings) : bindings_(&bindings) {}

  /// `on_press` runs within `handle` whenever a button of the action goes down, so no tap is lost between frames. To
  /// an action that has a binding, `buttons` are spares, which serve only while no binding has them.
  void define(std::string name, std::vector<Button> buttons, std::function<void()> on_press = {});
  /// Asserts that it has a binding.
  void define(std::string name, std::function<void()> on_press = {});

  /// Returns whether the event belongs to an action. Losing the focus releases them all.
  bool handle(const InputEvent& event);

  /// These assert that the action exists.
  bool held(std::string_view name) const;
  /// From 0 to 1. Only a stick or a trigger gives what lies between.
  float amount(std::string_view name) const;
  float axis(std::string_view positive, std::string_view negative) const { return amount(positive) - amount(negative); }

 private:
  struct Action {
    std::string name;
    std::vector<Button> buttons;
    std::function<void()> on_press;
  };

  const Action& action_named(std::string_view name) const;
  bool answers(const Action& action, Button button) const;

  const Bindings* bindings_ = nullptr;
  std::vector<Action> actions_;
  std::vector<Button> down_;
  std::map<Button, float> tilts_;
};

}  // namespace talus
