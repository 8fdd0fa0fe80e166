#pragma once

#include "scene/moment.hpp"
#include "talus/audio/mixer.hpp"
#include "talus/client/camera_shake.hpp"
#include "talus/host/host_thread.hpp"

namespace holdout {

/// Gives each new happening its sound, its shake and its moment's stop.
class Feedback {
 public:
  /// `mixer` and `shake` may be null.
  void follow(const Moment& moment, std::span<const Events> events, HostThread& host, Mixer* mixer, CameraShake* shake);

 private:
  std::uint64_t world_ = 0;
  std::uint64_t heard_ = 0;  // The last serial.
  double stopped_at_ = 0;    // Seconds of the game.
};

}  // namespace holdout
