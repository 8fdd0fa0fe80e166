#include "talus/client/sound_layer.hpp"

namespace talus {

SoundLayer::SoundLayer() {
  auto opened = Speakers::open(sample_rate, [this](std::span<float> stereo) { mixer_.mix(stereo); });
  if (opened) {
    speakers_ = std::move(*opened);
  } else {
    fmt::print(stderr, "talus: playing in silence ({})\n", opened.error().message);
  }
}

void SoundLayer::update(ClientFrame& frame) {
  if (!speakers_) return;
  mixer_.set_volume(static_cast<float>(frame.snapshot->settings->number("volume")));
  soundscape_.follow(*frame.snapshot, frame.events, ears_.value_or(frame.camera));
}

}  // namespace talus
