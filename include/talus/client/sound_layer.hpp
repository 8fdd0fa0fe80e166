#pragma once

#include "talus/audio/soundscape.hpp"
#include "talus/client/client.hpp"
#include "talus/platform/speakers.hpp"

namespace talus {

/// Plays the world to the camera of each frame. Put it above the layer that sets that. With no sound device it says so
/// once, and does nothing more.
class SoundLayer final : public Layer {
 public:
  SoundLayer();

  void update(ClientFrame& frame) override;

  /// From now on, in place of the camera.
  void listen_from(const Viewpoint& ears) { ears_ = ears; }
  /// Null with no sound device.
  Mixer* mixer() { return speakers_ ? &mixer_ : nullptr; }

 private:
  std::optional<Viewpoint> ears_;
  Mixer mixer_;
  Soundscape soundscape_{mixer_};
  std::unique_ptr<Speakers> speakers_;  // Its thread reads the mixer, so it goes first.
};

}  // namespace talus
