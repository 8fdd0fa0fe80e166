#pragma once

#include <memory>
#include <optional>
#include <string>

#include "talus/core/error.hpp"
#include "talus/core/native_window.hpp"
#include "talus/platform/input.hpp"

namespace talus {

/// A resizable window and its input. Only the main thread may use one.
class Window {
 public:
  /// Fails, with the reason, where there is no display to open a window on.
  static Result<> find_display();
  /// `size` is in the desktop's units, and shrinks to fit the screen.
  static Result<std::unique_ptr<Window>> open(const std::string& title, IVec2 size);

  virtual ~Window() = default;

  /// The oldest event not yet taken. Never waits.
  virtual std::optional<InputEvent> next_event() = 0;

  /// Pixels; zero while the window is minimised.
  virtual IVec2 size() const = 0;
  /// Pixels for each unit of the desktop: 2 on a typical dense screen.
  virtual float density() const = 0;
  virtual NativeWindow handles() const = 0;

  /// A captured mouse is hidden, stays in the window and reports motion without end.
  virtual void capture_mouse(bool captured) = 0;
  virtual bool mouse_captured() const = 0;
  /// Text events arrive only while this is on, since it may bring up an input method.
  virtual void accept_text(bool accept) = 0;
};

}  // namespace talus
