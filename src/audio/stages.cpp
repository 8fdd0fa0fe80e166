#include "audio/stages.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace talus {
namespace {

// Keeps filters from decaying into subnormal numbers, which are slow.
constexpr float inaudible = 1e-18F;

// How far a one-pole low-pass filter follows its input in a sample.
float smoothing_for(float hertz) { return 1 - std::exp(-2 * std::numbers::pi_v<float> * hertz / sample_rate); }

}  // namespace

float gain_over(double metres) { return static_cast<float>(Mixer::near_metres / std::max(metres, Mixer::near_metres)); }

void Panner::add(const MonoBlock& samples, const Cue& cue, const Ears& ears, StereoBlock& direct,
                 MonoBlock& scattered) {
  constexpr float open_hertz = 24'000;
  constexpr float submerged_hertz = 450;
  constexpr double muffling_distance = 25;  // Metres of air that halve the cutoff.
  constexpr float scattered_share = 0.2F;

  const DVec3 offset = cue.at ? *cue.at - ears.head.position : DVec3(0);
  const double distance = glm::length(offset);
  // What is very near, such as one's own feet, has hardly any direction.
  const Vec3 way(offset / std::max(distance, 1.0));
  const Vec3 across(-ears.head.look.z, 0, ears.head.look.x);
  const float rightward = glm::length(across) > 1e-6F ? glm::dot(way, glm::normalize(across)) : way.x;
  const float behind = std::max(-glm::dot(way, ears.head.look), 0.0F);
  const float gain = cue.loudness * gain_over(distance);
  float cutoff = open_hertz / (static_cast<float>(1 + distance / muffling_distance) + 2 * behind);
  if (cue.at && ears.submerged) cutoff = std::min(cutoff, submerged_hertz);

  std::copy(recent_.end() - longest_lag, recent_.end(), recent_.begin());
  std::ranges::copy(samples, recent_.begin() + longest_lag);
  // The farther a sound, the more of it comes by way of echoes.
  const float echoed = cue.at ? scattered_share * static_cast<float>(1 + std::min(distance, 60.0) / 30) : 0;
  for (int side = 0; side < 2; ++side) {
    Ear& ear = ears_[side];
    const float facing = side == 0 ? -rightward : rightward;
    const float wanted = gain * std::sqrt(0.5F + 0.42F * facing);
    // A lag that changed would click.
    if (!started_) ear = {.gain = wanted, .lag = static_cast<int>(std::max(-facing, 0.0F) * (longest_lag - 1))};
    const float smoothing = smoothing_for(cutoff / (1 + 5 * std::max(-facing, 0.0F)));
    const float glide = (wanted - ear.gain) / block_samples;
    float smoothed = ear.smoothed + inaudible;
    for (int i = 0; i < block_samples; ++i) {
      smoothed += (recent_[longest_lag + i - ear.lag] - smoothed) * smoothing;
      const float heard = smoothed * (ear.gain + glide * static_cast<float>(i));
      direct[side][i] += heard;
      scattered[i] += heard * echoed;
    }
    ear.smoothed = smoothed;
    ear.gain = wanted;
  }
  started_ = true;
}

Reverberator::Reverberator() {
  constexpr std::array<int, 8> lengths{1601, 2129, 2753, 3391,
                                       4271, 5347, 6733, 8419};  // Primes, so echoes never line up.
  constexpr float seconds_to_silence = 1.5F;
  for (std::size_t i = 0; i < lines_.size(); ++i) {
    lines_[i].samples.resize(lengths[i]);
    lines_[i].feedback = std::pow(1e-3F, static_cast<float>(lengths[i]) / sample_rate / seconds_to_silence);
  }
}

void Reverberator::add(const MonoBlock& scattered, StereoBlock& heard) {
  constexpr float returned = 0.22F;
  const float smoothing = smoothing_for(3000);
  for (int i = 0; i < block_samples; ++i) {
    float sum = 0;
    for (std::size_t n = 0; n < lines_.size(); ++n) {
      Line& line = lines_[n];
      line.smoothed += (line.samples[line.next] * line.feedback - line.smoothed) * smoothing;
      heard[n % 2][i] += line.smoothed * returned;
      sum += line.smoothed;
    }
    // A Householder reflection, which loses no energy and sends each line to all.
    for (std::size_t n = 0; n < lines_.size(); ++n) {
      Line& line = lines_[n];
      const float fed = (n & 2U) != 0 ? scattered[i] : -scattered[i];
      line.samples[line.next] = lines_[(n + 3) % lines_.size()].smoothed - sum / 4 + fed + inaudible;
      if (++line.next == line.samples.size()) line.next = 0;
    }
  }
}

void Limiter::limit(StereoBlock& block) {
  constexpr float recovery = 1 + 2.5F * block_samples / sample_rate;  // 22 dB a second.
  float peak = 0;
  for (MonoBlock& side : block) {
    for (float& sample : side) {
      if (!std::isfinite(sample)) sample = 0;
      peak = std::max(peak, std::abs(sample));
    }
  }
  const float allowed = ceiling / std::max(peak, ceiling);
  const float target = std::min({gain_ * recovery, held_allows_, allowed});
  std::swap(block, held_);
  for (MonoBlock& side : block) {
    for (int i = 0; i < block_samples; ++i) side[i] *= glm::mix(gain_, target, static_cast<float>(i) / block_samples);
  }
  gain_ = target;
  held_allows_ = allowed;
}

}  // namespace talus
