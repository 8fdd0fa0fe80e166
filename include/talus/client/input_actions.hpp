#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "talus/platform/input.hpp"

namespace talus {

/// Gives buttons meanings, so that a game asks about "jump" and not about the space bar.
class InputActions {
 public:
  /// `on_press` runs within `handle` whenever one of `buttons` goes down, so no tap is lost between frames.
  void define(std::string name, std::vector<Button> buttons, std::function<void()> on_press = {});

  /// Returns whether the event belongs to an action. Losing the focus releases them all.
  bool handle(const InputEvent& event);

  /// Asserts that the action exists.
  bool held(std::string_view name) const;
  /// 1, -1, or 0 when both or neither are held.
  float axis(std::string_view positive, std::string_view negative) const;

 private:
  struct Action {
    std::string name;
    std::vector<Button> buttons;
    std::function<void()> on_press;
  };

  std::vector<Action> actions_;
  std::vector<Button> down_;
};

}  // namespace talus
