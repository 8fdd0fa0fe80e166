#include <SDL3/SDL.h>

#include <utility>

#include "platform/gamepad.hpp"
#include "talus/platform/window.hpp"

namespace talus {
namespace {

constexpr IVec2 smallest_window{320, 240};

std::optional<Button> key_at(SDL_Scancode code) {
  if (code >= SDL_SCANCODE_A && code <= SDL_SCANCODE_Z) return button_after(Button::a, code - SDL_SCANCODE_A);
  if (code >= SDL_SCANCODE_1 && code <= SDL_SCANCODE_0) return button_after(Button::digit1, code - SDL_SCANCODE_1);
  if (code >= SDL_SCANCODE_F1 && code <= SDL_SCANCODE_F12) return button_after(Button::f1, code - SDL_SCANCODE_F1);
  static constexpr std::pair<SDL_Scancode, Button> others[] = {
      {SDL_SCANCODE_SPACE, Button::space},
      {SDL_SCANCODE_RETURN, Button::enter},
      {SDL_SCANCODE_KP_ENTER, Button::enter},
      {SDL_SCANCODE_ESCAPE, Button::escape},
      {SDL_SCANCODE_TAB, Button::tab},
      {SDL_SCANCODE_BACKSPACE, Button::backspace},
      {SDL_SCANCODE_DELETE, Button::erase},
      {SDL_SCANCODE_HOME, Button::home},
      {SDL_SCANCODE_END, Button::end},
      {SDL_SCANCODE_LEFT, Button::left},
      {SDL_SCANCODE_RIGHT, Button::right},
      {SDL_SCANCODE_UP, Button::up},
      {SDL_SCANCODE_DOWN, Button::down},
      {SDL_SCANCODE_LEFTBRACKET, Button::left_bracket},
      {SDL_SCANCODE_RIGHTBRACKET, Button::right_bracket},
      {SDL_SCANCODE_LSHIFT, Button::left_shift},
      {SDL_SCANCODE_RSHIFT, Button::right_shift},
      {SDL_SCANCODE_LCTRL, Button::left_control},
      {SDL_SCANCODE_RCTRL, Button::right_control},
      {SDL_SCANCODE_LALT, Button::left_alt},
      {SDL_SCANCODE_RALT, Button::right_alt},
  };
  for (const auto& [scancode, button] : others) {
    if (scancode == code) return button;
  }
  return std::nullopt;
}

std::optional<Button> mouse_button(Uint8 number) {
  if (number == SDL_BUTTON_LEFT) return Button::mouse_left;
  if (number == SDL_BUTTON_RIGHT) return Button::mouse_right;
  if (number == SDL_BUTTON_MIDDLE) return Button::mouse_middle;
  return std::nullopt;
}

std::optional<Button> gamepad_button(Uint8 number) {
  using enum Button;
  // In the order of SDL_GamepadButton. The guide button is the system's.
  constexpr std::array<std::optional<Button>, 15> buttons{
      pad_south,         pad_east,    pad_west,     pad_north, pad_back, std::nullopt, pad_start, left_stick_click,
      right_stick_click, left_bumper, right_bumper, pad_up,    pad_down, pad_left,     pad_right};
  return number < buttons.size() ? buttons[number] : std::nullopt;
}

void follow_gamepads(const SDL_Event& event, Gamepad& gamepad) {
  if (event.type == SDL_EVENT_GAMEPAD_ADDED) {
    SDL_OpenGamepad(event.gdevice.which);
  } else if (event.type == SDL_EVENT_GAMEPAD_REMOVED) {
    SDL_CloseGamepad(SDL_GetGamepadFromID(event.gdevice.which));
    gamepad.release();
  } else if (event.type == SDL_EVENT_GAMEPAD_BUTTON_DOWN || event.type == SDL_EVENT_GAMEPAD_BUTTON_UP) {
    if (const auto button = gamepad_button(event.gbutton.button)) gamepad.press(*button, event.gbutton.down ? 1 : 0);
  } else if (event.type == SDL_EVENT_GAMEPAD_AXIS_MOTION) {
    const float amount = static_cast<float>(event.gaxis.value) / SDL_JOYSTICK_AXIS_MAX;
    const int trigger = event.gaxis.axis - SDL_GAMEPAD_AXIS_LEFT_TRIGGER;
    trigger < 0 ? gamepad.move_stick(event.gaxis.axis, amount)
                : gamepad.press(button_after(Button::left_trigger, trigger), amount);
  }
}

std::optional<InputEvent> button_event(std::optional<Button> button, bool down) {
  if (!button) return std::nullopt;
  return ButtonEvent{*button, down};
}

// Each success must be matched by `stop_video`.
Result<> start_video() {
  // Left to itself, SDL falls back to drivers whose windows nobody can see, and probing for Wayland is noisy.
  const char* drivers = SDL_getenv("WAYLAND_DISPLAY") != nullptr ? "wayland,x11" : "x11,windows,cocoa";
  SDL_SetHintWithPriority(SDL_HINT_VIDEO_DRIVER, drivers, SDL_HINT_DEFAULT);
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (!SDL_InitSubSystem(SDL_INIT_VIDEO)) return fail("no display could be opened");
  return {};
}

void stop_video() { SDL_QuitSubSystem(SDL_INIT_VIDEO); }

class SdlWindow final : public Window {
 public:
  explicit SdlWindow(SDL_Window* window) : window_(window) {
    if (std::string_view(SDL_GetCurrentVideoDriver()) == "cocoa") metal_view_ = SDL_Metal_CreateView(window_);
  }

  ~SdlWindow() override {
    if (metal_view_ != nullptr) SDL_Metal_DestroyView(metal_view_);
    SDL_DestroyWindow(window_);
    if (has_gamepads_) SDL_QuitSubSystem(SDL_INIT_GAMEPAD);
    stop_video();
  }

  SdlWindow(const SdlWindow&) = delete;
  SdlWindow& operator=(const SdlWindow&) = delete;

  std::optional<InputEvent> next_event() override {
    std::optional<InputEvent> next = gamepad_.next_event();
    for (SDL_Event event; !next && SDL_PollEvent(&event);) next = translate(event);
    return next;
  }

  IVec2 size() const override {
    IVec2 size(0);
    if ((SDL_GetWindowFlags(window_) & SDL_WINDOW_MINIMIZED) == 0) SDL_GetWindowSizeInPixels(window_, &size.x, &size.y);
    return size;
  }

  float density() const override { return std::max(1.0F, SDL_GetWindowDisplayScale(window_)); }

  NativeWindow handles() const override {
    using enum NativeWindow::System;
    const SDL_PropertiesID properties = SDL_GetWindowProperties(window_);
    const auto pointer = [&](const char* name) { return SDL_GetPointerProperty(properties, name, nullptr); };
    if (metal_view_ != nullptr) return {macos, nullptr, SDL_Metal_GetLayer(metal_view_)};
    if (void* surface = pointer(SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER)) {
      return {wayland, pointer(SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER), surface};
    }
    if (void* surface = pointer(SDL_PROP_WINDOW_WIN32_HWND_POINTER)) {
      return {windows, pointer(SDL_PROP_WINDOW_WIN32_INSTANCE_POINTER), surface};
    }
    return {x11, pointer(SDL_PROP_WINDOW_X11_DISPLAY_POINTER), nullptr,
            static_cast<std::uint64_t>(SDL_GetNumberProperty(properties, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0))};
  }

  void capture_mouse(bool captured) override { SDL_SetWindowRelativeMouseMode(window_, captured); }
  bool mouse_captured() const override { return SDL_GetWindowRelativeMouseMode(window_); }

  void accept_text(bool accept) override {
    if (accept != SDL_TextInputActive(window_)) (accept ? SDL_StartTextInput : SDL_StopTextInput)(window_);
  }

 private:
  std::optional<InputEvent> translate(const SDL_Event& event) {
    switch (event.type) {
      case SDL_EVENT_KEY_DOWN:
      case SDL_EVENT_KEY_UP:
        return button_event(event.key.repeat ? std::nullopt : key_at(event.key.scancode), event.key.down);
      case SDL_EVENT_MOUSE_BUTTON_DOWN:
      case SDL_EVENT_MOUSE_BUTTON_UP:
        return button_event(mouse_button(event.button.button), event.button.down);
      case SDL_EVENT_MOUSE_MOTION:
        return PointerEvent{Vec2(event.motion.x, event.motion.y) * SDL_GetWindowPixelDensity(window_),
                            {event.motion.xrel, event.motion.yrel}};
      case SDL_EVENT_MOUSE_WHEEL:
        return WheelEvent{event.wheel.integer_y};
      case SDL_EVENT_TEXT_INPUT:
        return TextEvent{event.text.text};
      case SDL_EVENT_WINDOW_FOCUS_LOST:
        capture_mouse(false);
        return FocusLostEvent{};
      case SDL_EVENT_DROP_FILE:
        return DropEvent{event.drop.data};
      case SDL_EVENT_QUIT:
      case SDL_EVENT_WINDOW_CLOSE_REQUESTED:
        return CloseEvent{};
      default:
        follow_gamepads(event, gamepad_);
        return gamepad_.next_event();
    }
  }

  SDL_Window* window_;
  SDL_MetalView metal_view_ = nullptr;
  bool has_gamepads_ = SDL_InitSubSystem(SDL_INIT_GAMEPAD);
  Gamepad gamepad_;
};

}  // namespace

Result<> Window::find_display() { return start_video().transform(stop_video); }

Result<std::unique_ptr<Window>> Window::open(const std::string& title, IVec2 size) {
  TALUS_TRY(start_video());
  if (SDL_Rect screen; SDL_GetDisplayUsableBounds(SDL_GetPrimaryDisplay(), &screen)) {
    size = glm::min(size, IVec2(screen.w, screen.h));
  }
  SDL_Window* window =
      SDL_CreateWindow(title.c_str(), size.x, size.y, SDL_WINDOW_RESIZABLE | SDL_WINDOW_HIGH_PIXEL_DENSITY);
  if (window == nullptr) {
    const auto failure = fail("cannot open a window: {}", SDL_GetError());
    stop_video();
    return failure;
  }
  SDL_SetWindowMinimumSize(window, smallest_window.x, smallest_window.y);
  return std::make_unique<SdlWindow>(window);
}

}  // namespace talus
