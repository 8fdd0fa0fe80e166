#include "talus/client/bindings.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "talus/core/error.hpp"

namespace talus {
namespace {

constexpr std::array mouse_names{"Left click", "Right click", "Middle click"};
// From Button::space on.
// clang-format off
constexpr std::array later_names{
    "Space", "Enter", "Esc", "Tab", "Backspace", "Delete", "Home", "End", "Left", "Right", "Up", "Down", "[", "]",
    "Shift", "Right Shift", "Ctrl", "Right Ctrl", "Alt", "Right Alt",
    "Pad A", "Pad B", "Pad X", "Pad Y", "LB", "RB", "LT", "RT", "Back", "Start", "L3", "R3",
    "Pad up", "Pad down", "Pad left", "Pad right",
    "Left stick left", "Left stick right", "Left stick up", "Left stick down",
    "Right stick left", "Right stick right", "Right stick up", "Right stick down"};
// clang-format on
static_assert(button_after(Button::space, later_names.size() - 1) == Button::right_stick_down);

Button either_side(Button button) {
  using enum Button;
  return button == right_shift || button == right_control || button == right_alt ? button_after(button, -1) : button;
}

}  // namespace

std::string name_of(Button button) {
  const auto since = [&](Button first) { return static_cast<int>(button) - static_cast<int>(first); };
  if (button >= Button::space) return later_names[since(Button::space)];
  if (button >= Button::f1) return format_text("F{}", since(Button::f1) + 1);
  if (button >= Button::digit1) return std::to_string((since(Button::digit1) + 1) % 10);
  if (button >= Button::a) return {static_cast<char>('A' + since(Button::a))};
  return mouse_names[since(Button::mouse_left)];
}

std::optional<Button> button_named(std::string_view name) {
  for (Button button{}; button <= Button::right_stick_down; button = button_after(button, 1)) {
    if (name_of(button) == name) return button;
  }
  return std::nullopt;
}

void Bindings::add(Binding binding) {
  TALUS_ASSERT(find(binding.action) == nullptr);
  for (const Binding& other : defaults_)
    TALUS_ASSERT((!binding.key || binding.key != other.key) && (!binding.pad || binding.pad != other.pad));
  defaults_.push_back(binding);
  // The player may have given its buttons away already.
  for (std::optional<Button>* button : {&binding.key, &binding.pad}) {
    if (*button && find(**button) != nullptr) button->reset();
  }
  chosen_.push_back(std::move(binding));
}

const Binding* Bindings::find(std::string_view action) const {
  const auto found = std::ranges::find(chosen_, action, &Binding::action);
  return found != chosen_.end() ? &*found : nullptr;
}

const Binding* Bindings::find(Button button) const {
  const auto found =
      std::ranges::find(chosen_, either_side(button), is_on_gamepad(button) ? &Binding::pad : &Binding::key);
  return found != chosen_.end() ? &*found : nullptr;
}

void Bindings::rebind(std::string_view action, Button button) {
  const auto side = is_on_gamepad(button) ? &Binding::pad : &Binding::key;
  const auto binding = std::ranges::find(chosen_, action, &Binding::action);
  TALUS_ASSERT(binding != chosen_.end());
  if (const auto rival = std::ranges::find(chosen_, either_side(button), side); rival != chosen_.end())
    (*rival).*side = (*binding).*side;
  (*binding).*side = either_side(button);
}

void Bindings::notice(const InputEvent& event) {
  if (const auto* change = std::get_if<ButtonEvent>(&event); change != nullptr && change->down)
    uses_gamepad_ = is_on_gamepad(change->button);
  if (const auto* tilt = std::get_if<TiltEvent>(&event); tilt != nullptr && tilt->amount > 0.1F) uses_gamepad_ = true;
}

std::string Bindings::hint(std::string_view action) const {
  const Binding* binding = find(action);
  TALUS_ASSERT(binding != nullptr);
  const std::optional<Button> button = (uses_gamepad_ && binding->pad) || !binding->key ? binding->pad : binding->key;
  return button ? name_of(*button) : "(unbound)";
}

std::string Bindings::hint(std::initializer_list<std::string_view> actions) const {
  std::vector<std::string> names;
  for (const std::string_view action : actions) names.push_back(hint(action));
  for (const char* stick : {"Left stick", "Right stick"}) {
    if (std::ranges::all_of(names, [&](const std::string& name) { return name.starts_with(stick); })) return stick;
  }
  const bool spells = names.size() > 2 && std::ranges::all_of(names, [](auto& name) { return name.size() == 1; });
  std::string joined;
  for (const std::string& name : names) joined += joined.empty() || spells ? name : '/' + name;
  return joined;
}

}  // namespace talus
