#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "talus/platform/input.hpp"

namespace talus {

/// As a player would call it: "W", "Left click", "Pad A". Settings files use the same names.
std::string name_of(Button button);
std::optional<Button> button_named(std::string_view name);

/// The buttons of one action. Shift, Ctrl and Alt each stand for both of their keys.
struct Binding {
  std::string action;
  std::string label;          ///< For the player.
  std::optional<Button> key;  ///< Or a mouse button.
  std::optional<Button> pad;

  bool operator==(const Binding&) const = default;
};

/// The actions whose buttons a player may change. No two share a button.
class Bindings {
 public:
  /// Asserts that the action and its buttons are new.
  void add(Binding binding);
  std::span<const Binding> all() const { return chosen_; }
  std::span<const Binding> defaults() const { return defaults_; }

  /// Null if there is none.
  const Binding* find(std::string_view action) const;
  const Binding* find(Button button) const;

  /// Replaces the action's button on the same device. An action that had `button` gets the replaced one in exchange.
  /// Asserts that the action exists.
  void rebind(std::string_view action, Button button);
  void reset() { chosen_ = defaults_; }

  /// Learns from each event which device the player is using.
  void notice(const InputEvent& event);
  bool uses_gamepad() const { return uses_gamepad_; }
  /// The action's button on that device, for a hint; else on the other, or "(unbound)".
  std::string hint(std::string_view action) const;
  /// The same for several: "WASD", "Left stick" or "F5/F9".
  std::string hint(std::initializer_list<std::string_view> actions) const;

 private:
  std::vector<Binding> defaults_;
  std::vector<Binding> chosen_;
  bool uses_gamepad_ = false;
};

}  // namespace talus
