#pragma once

#include <optional>
#include <string>

#include "talus/audio/sound.hpp"
#include "talus/core/error.hpp"
#include "talus/core/math.hpp"

namespace talus {

/// Where, when and how loudly a sound is played.
struct Cue {
  std::optional<DVec3> at;  ///< Nothing for a sound that is not in the world, such as a menu's.
  float loudness = 1;       ///< Its gain within `Mixer::near_metres` metres. Beyond, that falls with the distance.
  float delay = 0;          ///< Seconds, besides the time that sound takes to arrive.
};

struct Ears {
  Viewpoint head;
  bool submerged = false;
};

using VoiceId = std::uint64_t;

/// Places sounds around a listener, and sums them to stereo that never clips. One thread at a time may call `mix`, and
/// any may call the rest, which never wait for it.
class Mixer {
 public:
  static constexpr double near_metres = 3;
  /// Beyond this many, the faintest make way.
  static constexpr std::size_t max_voices = 64;

  Mixer();
  ~Mixer();
  Mixer(const Mixer&) = delete;
  Mixer& operator=(const Mixer&) = delete;

  VoiceId play(std::unique_ptr<SoundSource> source, const Cue& cue = {});
  VoiceId play(Sound sound, const Cue& cue = {});
  /// These two do nothing to a voice that is over.
  void move(VoiceId voice, const DVec3& to);
  void stop(VoiceId voice);

  void listen(const Ears& ears);
  /// 0 to 1.
  void set_volume(float volume);

  /// Writes the next samples, left and right in turn.
  void mix(std::span<float> stereo);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Replaces `path` atomically with a 16-bit WAV file of what `Mixer::mix` wrote.
Result<> write_wav(const std::string& path, std::span<const float> stereo);

}  // namespace talus
