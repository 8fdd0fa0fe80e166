#pragma once

#include <optional>
#include <string>
#include <vector>

#include "talus/world/world.hpp"

namespace talus {

/// What one system's `visit` gave.
struct SystemState {
  std::string name;
  int version = 0;
  std::string lasting;
  int cache_version = 0;
  std::optional<std::string> cache;
  bool spoilt = false;  ///< It held a NaN, and would not load.
};

/// A simulation at one moment, in memory. It shares the world's chunks, so it is cheap to keep.
struct Checkpoint {
  WorldState world;
  std::uint64_t tick = 0;
  std::vector<SystemState> systems;
};

}  // namespace talus
