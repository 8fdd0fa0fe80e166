#pragma once

#include <memory>
#include <span>
#include <vector>

#include "talus/core/hash.hpp"

namespace talus {

inline constexpr int sample_rate = 48'000;

/// Mono samples for a mixer, from a synthesiser or from anywhere else. The mixer's thread calls it.
class SoundSource {
 public:
  virtual ~SoundSource() = default;
  /// Adds its next samples, about -1 to 1, to `samples`. Returns false once it is over.
  virtual bool add_to(std::span<float> samples) = 0;
};

/// One ingredient of a sound. It waits, swells, holds and dies away. Times are seconds.
struct Partial {
  enum class Kind {
    tone,   ///< A sine wave.
    noise,  ///< A band of noise around `hertz`.
    rumble  ///< Noise below `hertz`.
  };

  Kind kind = Kind::tone;
  float gain = 1;
  float hertz = 440;
  float decay = 0.1F;  ///< To about a third. It is over after seven times this.
  float attack = 0;
  float hold = 0;  ///< May be infinite: the mixer can stop it.
  float delay = 0;
  float bend = 1;          ///< Its pitch tends to this many times `hertz`,
  float bend_time = 0.1F;  ///< and is two thirds of the way there after this long.
  float focus = 0.7F;      ///< Of noise: its pitch over the width of its band.
};

/// A recipe for a sound.
struct Sound {
  std::vector<Partial> partials;

  /// Adds `count` copies of `grain`, as of crackling or of falling grit. They thin out over `seconds`, are up to
  /// `octaves` higher or lower, and are mostly much quieter.
  void scatter(const Partial& grain, int count, float seconds, float octaves, Random& random);
  /// Makes it `factor` times as long, and deeper by the root of that.
  void slow_down(float factor);
};

/// `seed` picks its noise.
std::unique_ptr<SoundSource> synthesise(Sound sound, std::uint64_t seed = 0);

}  // namespace talus
