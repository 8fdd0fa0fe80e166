#include <algorithm>
#include <deque>
#include <ranges>
#include <sstream>

#include "platform/gamepad.hpp"
#include "talus/core/detail/page.hpp"
#include "talus/platform/window.hpp"

namespace talus {
namespace {

// By a KeyboardEvent's `code`, or "Mouse" and a MouseEvent's `button`.
std::optional<Button> button_coded(std::string_view code) {
  using enum Button;
  if (code.size() == 4 && code.starts_with("Key")) return button_after(a, code[3] - 'A');
  if (code.size() == 6 && code.starts_with("Digit")) return button_after(digit1, (code[5] - '0' + 9) % 10);
  for (int number = 1; number <= 12; ++number) {
    if (code == format_text("F{}", number)) return button_after(f1, number - 1);
  }
  static constexpr std::pair<std::string_view, Button> others[] = {{"Mouse0", mouse_left},
                                                                   {"Mouse1", mouse_middle},
                                                                   {"Mouse2", mouse_right},
                                                                   {"Space", space},
                                                                   {"Enter", enter},
                                                                   {"NumpadEnter", enter},
                                                                   {"Escape", escape},
                                                                   {"Tab", tab},
                                                                   {"Backspace", backspace},
                                                                   {"Delete", erase},
                                                                   {"Home", home},
                                                                   {"End", end},
                                                                   {"ArrowLeft", left},
                                                                   {"ArrowRight", right},
                                                                   {"ArrowUp", up},
                                                                   {"ArrowDown", down},
                                                                   {"BracketLeft", left_bracket},
                                                                   {"BracketRight", right_bracket},
                                                                   {"ShiftLeft", left_shift},
                                                                   {"ShiftRight", right_shift},
                                                                   {"ControlLeft", left_control},
                                                                   {"ControlRight", right_control},
                                                                   {"AltLeft", left_alt},
                                                                   {"AltRight", right_alt}};
  const auto found = std::ranges::find(others, code, &std::pair<std::string_view, Button>::first);
  return found != std::end(others) ? std::optional(found->second) : std::nullopt;
}

// The page's canvas. Events come from web/site/runtime/window.js as text, each a kind, a space, its fields and a zero.
class PageWindow final : public Window {
 public:
  explicit PageWindow(const std::string& first_size) { std::ignore = translate(first_size); }
  ~PageWindow() override { tell_page("window.close"); }
  PageWindow(const PageWindow&) = delete;
  PageWindow& operator=(const PageWindow&) = delete;

  std::optional<InputEvent> next_event() override {
    if (arriving_.answered()) {
      std::istringstream arrived(std::exchange(arriving_, PageCall("window.events")).take().value_or(""));
      for (std::string event; std::getline(arrived, event, '\0');) events_.push_back(event);
    }
    std::optional<InputEvent> event = gamepad_.next_event();
    for (; !event && !events_.empty(); events_.pop_front()) event = translate(events_.front());
    return event;
  }

  IVec2 size() const override { return size_; }
  float density() const override { return density_; }
  NativeWindow handles() const override { return {}; }

  void capture_mouse(bool captured) override {
    if (std::exchange(captured_, captured) != captured) tell_page("window.capture", captured ? "true" : "false");
  }
  bool mouse_captured() const override { return captured_; }
  void accept_text(bool accept) override { accepts_text_ = accept; }

 private:
  std::optional<InputEvent> translate(const std::string& event) {
    const std::string kind = event.substr(0, event.find(' '));
    const std::string text = event.substr(std::min(event.size(), kind.size() + 1));
    std::istringstream numbers(text);
    if (kind == "down" || kind == "up")
      return button_coded(text).transform([&](Button button) { return ButtonEvent{button, kind == "down"}; });
    if (PointerEvent moved; kind == "pointer") {
      numbers >> moved.position.x >> moved.position.y >> moved.motion.x >> moved.motion.y;
      return moved;
    }
    if (WheelEvent turned; kind == "wheel" && numbers >> turned.steps) return turned;
    if (kind == "pad" || kind == "stick") return follow_gamepad(kind == "stick", numbers);
    if (kind == "text" && accepts_text_) return TextEvent{text};
    if (kind == "drop") return DropEvent{text};
    if (kind == "close") return CloseEvent{};
    if (kind == "size") numbers >> size_.x >> size_.y >> density_;
    if (kind == "released" || kind == "blur") capture_mouse(false);
    return kind == "blur" ? std::optional<InputEvent>(FocusLostEvent{}) : std::nullopt;
  }

  // `Button` has a gamepad's buttons in the order of the web's standard layout.
  std::optional<InputEvent> follow_gamepad(bool is_stick, std::istream& numbers) {
    int index = 0;
    float amount = 0;
    numbers >> index >> amount;
    is_stick ? gamepad_.move_stick(index & 3, amount)
             : gamepad_.press(button_after(Button::pad_south, index & 15), amount);
    return gamepad_.next_event();
  }

  Gamepad gamepad_;
  PageCall arriving_{"window.events"};
  std::deque<std::string> events_;
  IVec2 size_{0};
  float density_ = 1;
  bool captured_ = false;
  bool accepts_text_ = false;
};

}  // namespace

Result<> Window::find_display() { return {}; }

Result<std::unique_ptr<Window>> Window::open(const std::string& title, IVec2 /*size*/) {
  return ask_page("window.open", quoted_for_page(title)).transform([](const std::string& size) {
    return std::make_unique<PageWindow>(size);
  });
}

}  // namespace talus
