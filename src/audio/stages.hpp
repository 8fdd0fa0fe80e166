// What a mixer puts its sounds through, a block at a time.
#pragma once

#include <array>

#include "talus/audio/mixer.hpp"

namespace talus {

inline constexpr int block_samples = 128;
using MonoBlock = std::array<float, block_samples>;
using StereoBlock = std::array<MonoBlock, 2>;

/// The gain that distance leaves a sound.
float gain_over(double metres);

/// Carries one source to two ears. The farther ear gets it later, fainter and duller, and air takes its highs.
class Panner {
 public:
  /// Adds to what is heard directly, and to what the surroundings will return. Gains glide from those of the last
  /// block.
  void add(const MonoBlock& samples, const Cue& cue, const Ears& ears, StereoBlock& direct, MonoBlock& scattered);

 private:
  static constexpr int longest_lag = 32;  // Samples that sound takes round a head.

  struct Ear {
    float gain = 0;
    float smoothed = 0;
    int lag = 0;
  };

  std::array<Ear, 2> ears_{};
  std::array<float, longest_lag + block_samples> recent_{};
  bool started_ = false;
};

/// The roll of open country: delay lines that feed each other.
class Reverberator {
 public:
  Reverberator();
  void add(const MonoBlock& scattered, StereoBlock& heard);

 private:
  struct Line {
    std::vector<float> samples;
    std::size_t next = 0;
    float feedback = 0;
    float smoothed = 0;
  };

  std::array<Line, 8> lines_;
};

/// Keeps samples under a ceiling without distorting them, by turning down a block ahead. So it delays them by one.
class Limiter {
 public:
  static constexpr float ceiling = 0.85F;

  void limit(StereoBlock& block);

 private:
  StereoBlock held_{};
  float held_allows_ = 1;
  float gain_ = 1;
};

}  // namespace talus
