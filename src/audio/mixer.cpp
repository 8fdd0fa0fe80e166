#include "talus/audio/mixer.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "audio/stages.hpp"

namespace talus {
namespace {

constexpr double speed_of_sound = 343;  // m/s.
// Orders beyond this many are dropped, as they would pile up for ever if nothing mixed.
constexpr std::size_t most_orders = 4096;

struct Voice {
  VoiceId id = 0;
  std::unique_ptr<SoundSource> source;
  Cue cue;
  double age = 0;  // Seconds; negative until it is heard.
  bool stopping = false;
  Panner panner;
};

// With no source it concerns a voice that has begun, which it moves, or else stops.
struct Order {
  VoiceId voice = 0;
  std::unique_ptr<SoundSource> source;
  Cue cue;
};

}  // namespace

struct Mixer::State {
  struct Controls {
    Ears ears;
    float volume = 1;
  };

  void send(Order order) {
    const std::scoped_lock lock(mutex);
    if (orders.size() < most_orders) orders.push_back(std::move(order));
  }

  double distance_to(const Cue& cue) const { return cue.at ? glm::distance(*cue.at, controls.ears.head.position) : 0; }

  void take_orders() {
    std::vector<Order> taken;
    {
      const std::scoped_lock lock(mutex);
      std::swap(taken, orders);
      controls = wanted;
    }
    for (Order& order : taken) {
      if (order.source) {
        voices.push_back({order.voice, std::move(order.source), order.cue,
                          -order.cue.delay - distance_to(order.cue) / speed_of_sound});
      } else if (const auto voice = std::ranges::find(voices, order.voice, &Voice::id); voice != voices.end()) {
        voice->stopping = voice->stopping || !order.cue.at;
        if (order.cue.at) voice->cue.at = order.cue.at;
      }
    }
    if (voices.size() <= max_voices) return;
    // Most sounds fade, so an old one is taken to be fainter.
    std::ranges::stable_sort(voices, std::greater(), [&](const Voice& voice) {
      return voice.cue.loudness * gain_over(distance_to(voice.cue)) / (1 + 3 * std::clamp(voice.age, 0.0, 2.0));
    });
    for (Voice& voice : std::span(voices).subspan(max_voices)) voice.stopping = true;
  }

  // Returns whether it goes on.
  bool sound(Voice& voice, MonoBlock& scattered) {
    const bool started = voice.age > 0;
    voice.age += static_cast<double>(block_samples) / sample_rate;
    if (voice.stopping && !started) return false;
    if (voice.age <= 0) return true;
    MonoBlock samples{};
    const bool goes_on = voice.source->add_to(samples);
    if (voice.stopping) voice.cue.loudness = 0;
    voice.panner.add(samples, voice.cue, controls.ears, block, scattered);
    return goes_on && !voice.stopping;
  }

  void mix_block() {
    take_orders();
    block = {};
    MonoBlock scattered{};
    for (Voice& voice : voices) {
      if (!sound(voice, scattered)) voice.source.reset();
    }
    std::erase_if(voices, [](const Voice& voice) { return !voice.source; });
    reverberator.add(scattered, block);
    limiter.limit(block);
    const float from = volume.value_or(controls.volume);
    for (MonoBlock& side : block) {
      for (int i = 0; i < block_samples; ++i)
        side[i] *= glm::mix(from, controls.volume, static_cast<float>(i) / block_samples);
    }
    volume = controls.volume;
    taken_samples = 0;
  }

  std::mutex mutex;  // Guards the next two, and is never held for long.
  std::vector<Order> orders;
  Controls wanted;
  std::atomic<VoiceId> last_id = 0;

  // The mixing thread's own.
  Controls controls;
  std::optional<float> volume;
  std::vector<Voice> voices;
  Reverberator reverberator;
  Limiter limiter;
  StereoBlock block{};
  int taken_samples = block_samples;
};

Mixer::Mixer() : state_(std::make_unique<State>()) {}

Mixer::~Mixer() = default;

VoiceId Mixer::play(std::unique_ptr<SoundSource> source, const Cue& cue) {
  TALUS_ASSERT(source != nullptr);
  const VoiceId id = ++state_->last_id;
  state_->send({id, std::move(source), cue});
  return id;
}

VoiceId Mixer::play(Sound sound, const Cue& cue) { return play(synthesise(std::move(sound), state_->last_id), cue); }

void Mixer::move(VoiceId voice, const DVec3& to) { state_->send({.voice = voice, .cue = {to}}); }

void Mixer::stop(VoiceId voice) { state_->send({voice}); }

void Mixer::listen(const Ears& ears) {
  const std::scoped_lock lock(state_->mutex);
  state_->wanted.ears = ears;
}

void Mixer::set_volume(float volume) {
  const std::scoped_lock lock(state_->mutex);
  state_->wanted.volume = std::clamp(volume, 0.0F, 1.0F);
}

void Mixer::mix(std::span<float> stereo) {
  State& state = *state_;
  for (std::size_t i = 0; i + 1 < stereo.size(); i += 2) {
    if (state.taken_samples == block_samples) state.mix_block();
    stereo[i] = state.block[0][state.taken_samples];
    stereo[i + 1] = state.block[1][state.taken_samples++];
  }
}

}  // namespace talus
