#pragma once

#include <array>
#include <string_view>

#include "talus/core/materials.hpp"

namespace talus {

/// How a kind of matter sounds when it is struck.
struct Timbre {
  std::string_view name;
  float hardness = 0;  ///< 0 to 1. The softer of two things decides how sharply they meet.

  // A piece 0.3 m across rings in a few modes.
  float ring_gain = 0;
  float ring_hertz = 0;
  float ring_decay = 0;
  std::array<float, 3> overtones{};

  // The noise of the contact itself.
  float noise_gain = 0;
  float noise_hertz = 0;
  float noise_attack = 0;
  float noise_decay = 0;

  // The small things in it that crack or shift.
  int grains = 0;
  float grain_hertz = 0;
  bool wet = false;  ///< They are bubbles.
};

/// By its `sound`, or else by what it is like.
const Timbre& timbre_of(const Material& material);
const Timbre& timbre_named(std::string_view name);

}  // namespace talus
