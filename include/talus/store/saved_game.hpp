#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "talus/sim/checkpoint.hpp"

namespace talus {

/// Of saves and recordings. Every older one is read too.
inline constexpr int store_format_version = 1;

/// All that the untouched world is made from, but for the materials, which its palette knows.
struct WorldOrigin {
  std::string level;
  double voxel_size = 0.1;
  std::uint64_t seed = 0;
  std::optional<DVec3> extent;
  int generator_version = 0;
  std::map<std::string, std::string> files;  ///< The level and all that it names, by path.

  bool operator==(const WorldOrigin&) const = default;
};

/// What a save or a keyframe holds. It shares the world's chunks, and any thread may read it.
struct SavedGame {
  std::shared_ptr<const WorldOrigin> origin;
  Checkpoint simulation;
  Viewpoint camera;
  std::string settings = "{}";                 ///< A JSON object.
  std::map<std::string, std::string> data;     ///< A game's own, by name.
  std::map<std::string, std::string> unknown;  ///< Records that mean nothing here, by key. They are written again.
};

}  // namespace talus
