#pragma once

#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "talus/sim/revision.hpp"
#include "talus/store/saved_game.hpp"

namespace talus {

class Pager;

struct RecordedCommand {
  std::string json;
};

/// The hash of the state at that point, after a tick if `ticked`.
struct RecordedHash {
  std::uint64_t hash = 0;
  bool ticked = true;
};

using RecordedEntry = std::variant<RecordedCommand, Revision, RecordedHash>;

struct Keyframe {
  std::uint64_t position = 0;  ///< Ticks since the recording began.
  std::uint64_t log = 0;       ///< The number of the first log after it.
  bool cut = false;            ///< It does not follow from what came before, as after `load`.
};

/// Writes a recording as it happens, on a thread of its own. After a crash, the file holds all up to the last `flush`.
class RecordingWriter {
 public:
  /// Replaces the file with an empty one, and refuses other writers while it lives. Add a keyframe first.
  static Result<std::unique_ptr<RecordingWriter>> create(const std::string& path);
  ~RecordingWriter();
  RecordingWriter(const RecordingWriter&) = delete;
  RecordingWriter& operator=(const RecordingWriter&) = delete;

  void add(RecordedEntry entry);
  void add_keyframe(SavedGame game, bool cut);
  /// Starts to write what was added. What cannot be written is tried again by the next call.
  void flush();
  /// Why the latest attempt to write failed, if it did.
  Result<> status() const;
  /// Returns once everything is durable.
  Result<> finish();

  std::uint64_t ticks() const;

 private:
  struct State;
  explicit RecordingWriter(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// A recording on disk: keyframes, and logs of what happened between them.
class Recording {
 public:
  static Result<std::unique_ptr<Recording>> open(const std::string& path);
  ~Recording();
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  std::uint64_t ticks() const;
  std::uint64_t log_count() const;
  /// Whether it was ended, rather than cut short.
  bool finished() const;
  /// In order. The first is at the start.
  std::span<const Keyframe> keyframes() const;

  Result<SavedGame> read_keyframe(std::size_t index, Pager* pager = nullptr) const;
  Result<std::vector<RecordedEntry>> read_log(std::uint64_t number) const;
  /// Checks every record's checksum.
  Result<> check() const;

 private:
  struct State;
  explicit Recording(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace talus
