#pragma once

#include "talus/client/client.hpp"
#include "talus/client/first_person_camera.hpp"
#include "talus/client/hud.hpp"
#include "talus/client/input_actions.hpp"

namespace talus {

/// The controls and the camera while a recording plays.
class ReplayViewer {
 public:
  /// `client` must outlive it.
  explicit ReplayViewer(Client& client);

  void handle(const InputEvent& event);
  /// Sets the frame's camera. Its snapshot must be of a replay.
  void update(ClientFrame& frame);

  /// `leaving` says what P does.
  HudContent hud_content(const std::string& leaving) const;
  Message status() const;

 private:
  void seek_by(std::int64_t ticks);
  void seek_to(std::int64_t position);
  void set_paused(bool paused);
  void break_free();

  Client& client_;
  InputActions actions_;
  ReplayStatus replay_;
  Viewpoint eye_;
  std::optional<FirstPersonCamera> free_look_;  // None while it follows the recorded camera.
  // Where the keys have asked for, until the host is there. A reply may come after the viewer is gone.
  std::shared_ptr<std::optional<std::int64_t>> sought_ = std::make_shared<std::optional<std::int64_t>>();
};

/// As "1:05".
std::string clock_text(std::uint64_t ticks);

}  // namespace talus
