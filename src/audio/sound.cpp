#include "talus/audio/sound.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace talus {
namespace {

constexpr float sample_seconds = 1.0F / sample_rate;
constexpr float decays_to_silence = 7;
constexpr float highest_hertz = 18'000;
constexpr std::size_t steady_samples = 64;  // For so long a pitch does not bend.

// One partial, while it sounds.
class Oscillator {
 public:
  Oscillator(const Partial& partial, std::uint64_t seed)
      : partial_(partial),
        rise_rate_(1 - std::exp(-2 * sample_seconds / std::max(partial.attack, sample_seconds))),
        fall_rate_(std::exp(-sample_seconds / std::max(partial.decay, sample_seconds))),
        noise_(static_cast<std::uint32_t>(seed)),
        second_(partial.kind == Partial::Kind::tone ? 1 : 0) {
    tune();
  }

  bool over() const { return age_ > partial_.attack + partial_.hold + decays_to_silence * partial_.decay; }

  void add_to(std::span<float> samples) {
    if (partial_.bend != 1) tune();
    const float fall_rate = age_ < partial_.attack + partial_.hold ? 1 : fall_rate_;
    // Copies, which the compiler can keep in registers while it writes samples.
    Oscillator now = *this;
    const auto envelope = [&] {
      now.rise_ += (1 - now.rise_) * now.rise_rate_;
      return now.rise_ * (now.fall_ *= fall_rate) * now.gain_;
    };
    if (partial_.kind == Partial::Kind::tone) {
      for (float& sample : samples) sample += now.turn() * envelope();
    } else {
      for (float& sample : samples) sample += now.filter() * envelope();
    }
    *this = now;
    age_ += static_cast<double>(samples.size()) * sample_seconds;
  }

 private:
  void tune() {
    const float bent = 1 - std::exp(-static_cast<float>(age_) / std::max(partial_.bend_time, sample_seconds));
    const float wanted = partial_.hertz * std::pow(std::max(partial_.bend, 1e-3F), bent);
    const float hertz = std::clamp(wanted, 1.0F, highest_hertz);
    const float half_angle = std::numbers::pi_v<float> * hertz * sample_seconds;
    if (partial_.kind == Partial::Kind::tone) {
      a_ = std::cos(2 * half_angle);
      b_ = std::sin(2 * half_angle);
      gain_ = wanted < highest_hertz ? partial_.gain : 0;
      return;
    }
    // Noise has one strength, with peaks of about `gain`, however much of it the filter passes.
    const float focus = std::clamp(partial_.focus, 0.1F, 100.0F);
    b_ = std::tan(half_angle);
    a_ = 1 / (1 + b_ * (b_ + 1 / focus));
    gain_ = partial_.gain * 0.65F / std::sqrt(std::min(half_angle * focus, 1.0F));
  }

  float turn() {
    const float sine = first_ * a_ + second_ * b_;
    second_ = second_ * a_ - first_ * b_;
    return first_ = sine;
  }

  // White noise through a state-variable filter, whose integrators are `first_` and `second_`.
  float filter() {
    noise_ = noise_ * 1'664'525U + 1'013'904'223U;
    const float white = static_cast<float>(static_cast<std::int32_t>(noise_)) * 0x1p-31F;
    const float band = a_ * (first_ + b_ * (white - second_));
    const float low = second_ + b_ * band;
    first_ = 2 * band - first_;
    second_ = 2 * low - second_;
    return partial_.kind == Partial::Kind::noise ? band : low;
  }

  Partial partial_;
  double age_ = 0;
  float rise_rate_;
  float fall_rate_;
  float rise_ = 0;
  float fall_ = 1;
  float gain_ = 0;
  float a_ = 0;  // The coefficients of the rotation or of the filter.
  float b_ = 0;
  std::uint32_t noise_;
  float first_ = 0;
  float second_;
};

class Synthesiser final : public SoundSource {
 public:
  Synthesiser(Sound sound, std::uint64_t seed) : waiting_(std::move(sound.partials)), random_(seed) {
    std::ranges::stable_sort(waiting_, std::greater(), &Partial::delay);
  }

  bool add_to(std::span<float> samples) override {
    for (std::size_t first = 0; first < samples.size(); first += steady_samples) {
      const std::span<float> block = samples.subspan(first, std::min(steady_samples, samples.size() - first));
      for (Oscillator& oscillator : sounding_) oscillator.add_to(block);
      for (; !waiting_.empty(); waiting_.pop_back()) {
        const double wait = std::max(0.0, static_cast<double>(waiting_.back().delay) * sample_rate - played_);
        if (wait >= static_cast<double>(block.size())) break;
        sounding_.emplace_back(waiting_.back(), random_.bits()).add_to(block.subspan(static_cast<std::size_t>(wait)));
      }
      std::erase_if(sounding_, [](const Oscillator& oscillator) { return oscillator.over(); });
      played_ += static_cast<double>(block.size());
    }
    return !waiting_.empty() || !sounding_.empty();
  }

 private:
  std::vector<Partial> waiting_;  // The next is last.
  std::vector<Oscillator> sounding_;
  Random random_;
  double played_ = 0;  // Samples.
};

}  // namespace

void Sound::scatter(const Partial& grain, int count, float seconds, float octaves, Random& random) {
  for (int i = 0; i < count; ++i) {
    Partial& copy = partials.emplace_back(grain);
    const float lateness = 1 - std::sqrt(random.unit());
    const float pitch = std::exp2(random.between(-octaves, octaves));
    const float strength = random.between(0.35F, 1);
    copy.delay += seconds * lateness;
    copy.hertz *= pitch;
    // What is smaller is both higher and shorter.
    copy.decay /= std::sqrt(pitch);
    copy.gain *= strength * strength * strength * (1 - 0.6F * lateness);
  }
}

void Sound::slow_down(float factor) {
  for (Partial& partial : partials) {
    for (float* time : {&partial.decay, &partial.attack, &partial.hold, &partial.delay, &partial.bend_time})
      *time *= factor;
    partial.hertz /= std::sqrt(factor);
  }
}

std::unique_ptr<SoundSource> synthesise(Sound sound, std::uint64_t seed) {
  return std::make_unique<Synthesiser>(std::move(sound), seed);
}

}  // namespace talus
