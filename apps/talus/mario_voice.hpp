#pragma once

#include <deque>
#include <mutex>

#include "talus/audio/sound.hpp"

namespace talus {

/// Carries libsm64's sound to a mixer's thread, as mono at the mixer's rate.
class MarioVoice {
 public:
  /// Left and right in turn.
  void add(std::span<const std::int16_t> stereo);
  /// Frames that have not been played.
  std::size_t queued();
  /// It ends when the voice is gone.
  static std::unique_ptr<SoundSource> source_of(const std::shared_ptr<MarioVoice>& voice);

 private:
  class Source;

  std::mutex mutex_;
  std::deque<float> samples_;
};

}  // namespace talus
