#pragma once

#include <string>

#include "talus/client/client.hpp"
#include "talus/client/hud.hpp"
#include "talus/client/input_actions.hpp"
#include "talus/client/third_person_camera.hpp"

namespace wrecker {

/// Turns keys into commands, and snapshots into a camera and a HUD. It holds nothing that a replay would need.
class Cab final : public talus::Layer {
 public:
  /// The round is being recorded to `recording`.
  Cab(talus::Client& client, std::string recording);

  bool handle(const talus::InputEvent& event) override { return actions_.handle(event); }
  void update(talus::ClientFrame& frame) override;

 private:
  void steer(bool running);
  void chase(talus::ClientFrame& frame);

  talus::Client& client_;
  talus::Hud hud_{client_.textures()};
  talus::InputActions actions_;
  talus::ThirdPersonCamera camera_;
  talus::Vec3 heading_{0, 0, -1};
  std::string steered_;  // The last command, which holds until the next.
  bool replaying_ = false;
};

}  // namespace wrecker
