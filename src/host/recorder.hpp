#pragma once

#include <chrono>

#include "talus/host/host.hpp"
#include "talus/store/detail/recording.hpp"

namespace talus {

/// Decides what a recording holds of a host: its commands, a hash after each tick, and keyframes.
class Recorder {
 public:
  static constexpr std::uint64_t ticks_between_keyframes = 10 * ticks_per_second;

  /// `host` must outlive it. The first keyframe waits for `prepare`.
  Recorder(Host& host, std::unique_ptr<RecordingWriter> writer) : host_(host), writer_(std::move(writer)) {}

  /// The state has changed in a way that cannot be done again, so a keyframe must hold it.
  void note_cut() { cut_ = true; }
  /// Call before anything that is then added.
  void prepare();
  void add(RecordedEntry entry);
  void add_tick();
  /// Returns the reply of the command that ends a recording.
  Result<Message> finish();

  RecordingStatus status() const;

 private:
  using Clock = std::chrono::steady_clock;

  Host& host_;
  std::unique_ptr<RecordingWriter> writer_;
  bool cut_ = true;
  std::uint64_t keyframe_at_ = 0;
  Clock::time_point flushed_ = Clock::now();
};

}  // namespace talus
