#include "mario_voice.hpp"

#include "sm64_interface.hpp"

namespace talus {

class MarioVoice::Source final : public SoundSource {
 public:
  explicit Source(std::weak_ptr<MarioVoice> voice) : voice_(std::move(voice)) {}

  bool add_to(std::span<float> samples) override {
    const std::shared_ptr<MarioVoice> voice = voice_.lock();
    if (!voice) return false;
    const std::scoped_lock lock(voice->mutex_);
    std::deque<float>& queue = voice->samples_;
    for (float& sample : samples) {
      if (queue.size() < 2) break;
      sample += queue[0] + (queue[1] - queue[0]) * static_cast<float>(phase_) / sample_rate;
      phase_ += sm64::audio_rate;
      if (phase_ >= sample_rate) queue.pop_front();
      phase_ %= sample_rate;
    }
    return true;
  }

 private:
  std::weak_ptr<MarioVoice> voice_;
  int phase_ = 0;  // Between the first two in the queue, out of `sample_rate`.
};

void MarioVoice::add(std::span<const std::int16_t> stereo) {
  const std::scoped_lock lock(mutex_);
  // More than this would be heard late, or means that nothing is listening.
  if (samples_.size() > sm64::audio_rate / 4) return;
  for (std::size_t i = 0; i + 1 < stereo.size(); i += 2)
    samples_.push_back(static_cast<float>(stereo[i] + stereo[i + 1]) / 65'536);
}

std::size_t MarioVoice::queued() {
  const std::scoped_lock lock(mutex_);
  return samples_.size();
}

std::unique_ptr<SoundSource> MarioVoice::source_of(const std::shared_ptr<MarioVoice>& voice) {
  return std::make_unique<Source>(voice);
}

}  // namespace talus
