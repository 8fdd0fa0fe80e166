#pragma once

#include "gen/level_data.hpp"

namespace talus::gen {

std::shared_ptr<const Level> make_level(std::unique_ptr<const LevelData> data, double voxel_size);

}  // namespace talus::gen
