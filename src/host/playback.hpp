#pragma once

#include "talus/host/host.hpp"
#include "talus/store/detail/recording.hpp"

namespace talus {

/// Plays a recording on a host. Where the simulation no longer does what it did, each keyframe puts it right.
class Playback {
 public:
  /// `host` and `pager` must outlive it. It starts nowhere: seek first.
  Playback(Host& host, Pager& pager, std::unique_ptr<Recording> recording);

  /// Whether what the host is being asked comes from the recording.
  bool driving() const { return driving_; }
  bool verifying() const { return verifying_; }
  const ReplayStatus& status() const { return status_; }
  bool running() const { return !status_.paused && !ended_; }
  void pause(bool paused) { status_.paused = paused; }

  /// One tick, unless it is not running. Returns that tick's events, or null.
  const Events* advance();
  /// To so many ticks from the start, or to the end.
  Result<> seek(std::uint64_t position);
  /// Plays from the start to the end, and fails at the first tick that differs.
  Result<> verify();

 private:
  Result<> go_to(std::uint64_t position);
  Result<> load_keyframe(std::size_t index);
  Result<> play_tick();
  /// Returns whether there is one.
  Result<bool> find_entry();
  void diverge(const std::string& how);

  Host& host_;
  Pager& pager_;
  std::unique_ptr<Recording> recording_;
  ReplayStatus status_;
  std::optional<std::size_t> keyframe_;  // The last that was passed.
  std::uint64_t next_log_ = 0;
  std::vector<RecordedEntry> entries_;
  std::size_t next_entry_ = 0;
  const Events* events_ = nullptr;
  std::string difference_;  // The first since a keyframe was loaded.
  std::string hints_;       // What that keyframe warned of, which may be why.
  bool driving_ = false;
  bool verifying_ = false;
  bool ended_ = false;
};

}  // namespace talus
