#pragma once

#include "talus/core/state.hpp"
#include "talus/store/detail/recording.hpp"

// The records of a recording, other than those of its keyframes' games.
namespace talus {

inline constexpr std::string_view recording_key = "recording";

struct RecordingHead {
  std::uint64_t ticks = 0;
  std::uint64_t logs = 0;
  std::uint64_t keyframes = 0;
  bool finished = false;

  void visit(StateVisitor& visitor) { visitor(ticks, logs, keyframes, finished); }
};

/// A keyframe holds only the records that differ from those of the one before.
struct KeyframeHead {
  Keyframe keyframe;
  std::vector<std::string> erased;

  void visit(StateVisitor& visitor);
};

inline std::string log_key(std::uint64_t number) { return format_text("log/{}", number); }
inline std::string keyframe_key(std::uint64_t number) { return format_text("keyframe/{}", number); }
inline std::string keyframe_prefix(std::uint64_t number) { return keyframe_key(number) + '/'; }

void visit_log(StateVisitor& visitor, std::vector<RecordedEntry>& entries);

}  // namespace talus
