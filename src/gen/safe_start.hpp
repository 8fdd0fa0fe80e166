#pragma once

#include "gen/level_data.hpp"

namespace talus::gen {

/// Where the level says, or else on the nearest floor that is dry, level and open, looking where there is most room.
/// With no such floor, it is the origin.
Viewpoint find_start(const Level& level, const LevelData& data, double voxel_size);

}  // namespace talus::gen
