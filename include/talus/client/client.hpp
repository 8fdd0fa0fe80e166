#pragma once

#include <memory>
#include <span>
#include <vector>

#include "talus/client/bindings.hpp"
#include "talus/client/display.hpp"
#include "talus/host/host_thread.hpp"
#include "talus/platform/window.hpp"

namespace talus {

/// What one frame shows. The layers fill in `camera` and `overlay`.
struct ClientFrame {
  std::shared_ptr<const Snapshot> snapshot;
  double fraction = 1;         ///< How far the moment shown is from the previous tick (0) to the snapshot's (1).
  double time = 0;             ///< Seconds since the client opened.
  double elapsed = 0;          ///< Seconds since the previous frame.
  IVec2 size{0};               ///< Pixels.
  float density = 1;           ///< Pixels for each unit of the desktop.
  FrameStats stats;            ///< Of the previous frame.
  std::vector<Events> events;  ///< Of the ticks since then.

  Viewpoint camera;
  std::vector<OverlayList> overlay;
  std::string screenshot;                  ///< If a layer names a file, the frame goes there as a PNG.
  std::shared_ptr<const Figures> figures;  ///< Beside those of the snapshot.
};

/// One part of what a window shows and does: a game, a menu, a panel.
class Layer {
 public:
  virtual ~Layer() = default;
  /// Layers are offered each event from the top down, until one returns true.
  virtual bool handle(const InputEvent& /*event*/) { return false; }
  /// Called before each frame is drawn, from the bottom up.
  virtual void update(ClientFrame& frame) = 0;
  /// A layer that says no must ask the user, and then call `Client::quit` again.
  virtual bool may_quit() { return true; }
};

/// Joins a host, running on its own thread, to a window. Only the main thread may use it.
class Client {
 public:
  /// `host` is the client's until that is destroyed.
  static Result<std::unique_ptr<Client>> open(Host& host, std::unique_ptr<Window> window);

  /// Hands input to `layers`, bottom one first in the list, and draws a frame if the GPU is ready for one. It never
  /// waits. Returns whether it drew.
  Result<bool> advance(std::span<Layer* const> layers);
  /// Advances until `quit` is called or the window is closed.
  Result<> run(std::span<Layer* const> layers);
  /// Unless a layer has something to ask first.
  void quit() { wants_to_quit_ = true; }
  void quit_at_once() { quitting_ = true; }

  Window& window() { return *window_; }
  HostThread& host() { return host_; }
  /// They start empty; the layers add theirs.
  Bindings& bindings() { return bindings_; }
  Display& display() { return *display_; }
  OverlayTextures& textures() { return display_->textures(); }

 private:
  using Clock = std::chrono::steady_clock;

  Client(Host& host, std::unique_ptr<Window> window, std::unique_ptr<Display> display);
  void dispatch_events(std::span<Layer* const> layers);
  ClientFrame begin_frame();
  void tell_camera(const ClientFrame& frame);

  std::unique_ptr<Window> window_;
  std::unique_ptr<Display> display_;
  std::atomic<bool>& pool_full_;
  HostThread host_;
  Bindings bindings_;
  IVec2 size_;
  Viewpoint told_;  // The camera that the host was last given, and in which world.
  std::optional<std::uint64_t> told_world_;
  Clock::time_point opened_ = Clock::now();
  Clock::time_point last_frame_ = opened_;
  bool wants_to_quit_ = false;
  bool quitting_ = false;
};

}  // namespace talus
