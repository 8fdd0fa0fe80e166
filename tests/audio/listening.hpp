#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "talus/audio/mixer.hpp"

namespace talus::test {

/// Stereo samples, and what a listener would say of them. Side 0 is the left.
struct Heard {
  std::vector<float> stereo;

  void record(Mixer& mixer, double seconds) {
    const auto count = 2 * static_cast<std::size_t>(std::lround(seconds * sample_rate));
    stereo.resize(stereo.size() + count);
    mixer.mix(std::span(stereo).last(count));
  }

  /// The root of the mean square.
  double level(int side = 0) const {
    double sum = 0;
    for (std::size_t i = side; i < stereo.size(); i += 2) sum += stereo[i] * stereo[i];
    return std::sqrt(2 * sum / static_cast<double>(stereo.size()));
  }
  double peak() const {
    float most = 0;
    for (const float sample : stereo) most = std::max(most, std::abs(sample));
    return most;
  }
  /// The seconds until it is first heard.
  double onset(int side = 0) const {
    std::size_t i = side;
    while (i < stereo.size() && std::abs(stereo[i]) < 1e-5F) i += 2;
    return static_cast<double>(i - side) / 2 / sample_rate;
  }
  /// The pitch of a tone that changes as fast, in hertz.
  double brightness() const {
    Heard change{stereo};
    for (std::size_t i = 2; i < stereo.size(); ++i) change.stereo[i] -= stereo[i - 2];
    return change.level() / level() * sample_rate / (2 * std::numbers::pi);
  }
};

}  // namespace talus::test
