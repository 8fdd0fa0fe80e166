#include <SDL3/SDL.h>

#include <algorithm>
#include <array>

#include "talus/platform/speakers.hpp"

namespace talus {
namespace {

class SdlSpeakers final : public Speakers {
 public:
  /// It takes over one start of SDL's audio.
  explicit SdlSpeakers(Supply supply) : supply_(std::move(supply)) {}

  ~SdlSpeakers() override {
    SDL_DestroyAudioStream(stream_);
    SDL_QuitSubSystem(SDL_INIT_AUDIO);
  }

  SdlSpeakers(const SdlSpeakers&) = delete;
  SdlSpeakers& operator=(const SdlSpeakers&) = delete;

  bool start(int samples_per_second) {
    const SDL_AudioSpec format{SDL_AUDIO_F32, 2, samples_per_second};
    stream_ = SDL_OpenAudioDeviceStream(SDL_AUDIO_DEVICE_DEFAULT_PLAYBACK, &format, refill, this);
    return stream_ != nullptr && SDL_ResumeAudioStreamDevice(stream_);
  }

 private:
  static void SDLCALL refill(void* self, SDL_AudioStream* stream, int wanted_bytes, int /*total_bytes*/) {
    std::array<float, 256> samples{};
    for (int left = wanted_bytes; left > 0; left -= static_cast<int>(sizeof samples)) {
      static_cast<SdlSpeakers*>(self)->supply_(samples);
      SDL_PutAudioStreamData(stream, samples.data(), sizeof samples);
    }
  }

  Supply supply_;
  SDL_AudioStream* stream_ = nullptr;
};

}  // namespace

Result<std::unique_ptr<Speakers>> Speakers::open(int samples_per_second, Supply supply) {
  SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
  if (!SDL_InitSubSystem(SDL_INIT_AUDIO)) return fail("no sound device: {}", SDL_GetError());
  auto speakers = std::make_unique<SdlSpeakers>(std::move(supply));
  if (!speakers->start(samples_per_second)) return fail("no sound device: {}", SDL_GetError());
  return speakers;
}

}  // namespace talus
