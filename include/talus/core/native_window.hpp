#pragma once

#include <cstdint>

namespace talus {

/// The window system's handles of a window, which must outlive any surface made from them.
struct NativeWindow {
  enum class System { x11, wayland, windows, macos };

  System system = System::x11;
  void* display = nullptr;       ///< Display*, wl_display* or HINSTANCE; null on macOS.
  void* handle = nullptr;        ///< wl_surface*, HWND or CAMetalLayer*; null on X11.
  std::uint64_t x11_window = 0;  ///< The Window, on X11.
};

}  // namespace talus
