#pragma once

#include "talus/host/host.hpp"

namespace talus {

/// How far the sandbox's tools reach, in metres. The laser goes further.
inline constexpr double tool_range = 100;
inline constexpr double min_tool_radius = 0.5;
inline constexpr double max_tool_radius = 4;

/// Adds `scoop`, `bomb`, `pour`, `ember`, `build`, `crate`, `hang_rope`, `drop_model` and the hand's commands. They aim
/// along a ray when they run, so they hit what is there at that tick.
void add_tool_commands(Host& host);

}  // namespace talus
