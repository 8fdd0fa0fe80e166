#pragma once

#include "gen/level_data.hpp"

namespace talus::gen {

/// Of all that makes a level's voxels and props, but for its placements. `top` is its file.
std::uint64_t ground_digest(const LevelData& level, const Json& top);

/// As `Level::changes_since`.
std::optional<std::vector<DBox>> changes_between(const LevelData& earlier, const LevelData& later, double voxel_size);

}  // namespace talus::gen
