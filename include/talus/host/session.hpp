#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "talus/core/error.hpp"
#include "talus/host/message.hpp"

namespace talus {

struct SaveStatus {
  std::uint64_t pending = 0;  ///< Saves that are still being written.
  std::uint64_t written = 0;  ///< Since the host began, as is the next.
  std::uint64_t failed = 0;
  std::string error;  ///< Of the last that failed.
};

struct RecordingStatus {
  std::uint64_t ticks = 0;
  std::string error;  ///< Why it cannot be written for now, if so.
};

struct ReplayStatus {
  std::uint64_t position = 0;  ///< Ticks since the recording began, as are the next two.
  std::uint64_t length = 0;
  std::optional<std::uint64_t> diverged_at;  ///< The earliest that was seen to differ from what was recorded.
  bool paused = false;
  std::string error;  ///< Why it cannot go on, if so.
};

/// What a host is doing beside simulating.
struct SessionStatus {
  std::uint64_t world = 0;  ///< Changes whenever the world is replaced or jumps in time.
  Viewpoint entered_at;     ///< Where the camera was then.
  SaveStatus saves;
  std::optional<RecordingStatus> recording;
  std::optional<ReplayStatus> replay;
  std::uint64_t openings = 0;  ///< How often a level or a save has taken the live world's place.
};

/// What `talus info` says of a save or a recording. It reads and checks the whole file.
Result<Message> describe_stored_file(const std::string& path);

}  // namespace talus
