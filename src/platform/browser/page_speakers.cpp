#include <array>
#include <atomic>
#include <thread>

#include "talus/core/detail/page.hpp"
#include "talus/platform/speakers.hpp"

namespace talus {
namespace {

// Samples on their way to the audio worklet, web/site/runtime/playback.js, which knows this layout.
struct SampleRing {
  static constexpr std::uint32_t length = 4096;  // Left and right in turn: 43 ms at 48 kHz.

  std::atomic<std::uint32_t> read = 0;  // Both count every sample, and wrap.
  std::atomic<std::uint32_t> written = 0;
  std::array<float, length> samples{};
};

class PageSpeakers final : public Speakers {
 public:
  explicit PageSpeakers(Supply supply) : supply_(std::move(supply)), feeder_([this] { feed(); }) {}

  ~PageSpeakers() override {
    stopping_ = true;
    feeder_.join();
    std::ignore = ask_page("speakers.close", format_text("{}", address()));
  }

  PageSpeakers(const PageSpeakers&) = delete;
  PageSpeakers& operator=(const PageSpeakers&) = delete;

  std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(&ring_); }

 private:
  void feed() {
    constexpr std::uint32_t block = 256;
    for (; !stopping_; std::this_thread::sleep_for(std::chrono::milliseconds(5))) {
      for (; ring_.written - ring_.read <= SampleRing::length - block; ring_.written += block)
        supply_(std::span(ring_.samples).subspan(ring_.written % SampleRing::length, block));
    }
  }

  Supply supply_;
  SampleRing ring_;
  std::atomic<bool> stopping_ = false;
  std::thread feeder_;
};

}  // namespace

Result<std::unique_ptr<Speakers>> Speakers::open(int samples_per_second, Supply supply) {
  auto speakers = std::make_unique<PageSpeakers>(std::move(supply));
  TALUS_TRY(
      ask_page("speakers.open", format_text("{},{},{}", speakers->address(), SampleRing::length, samples_per_second)));
  return speakers;
}

}  // namespace talus
