#pragma once

#include "gen/level_data.hpp"

namespace talus::gen {

/// Gives the built-in looks of assets/props.json to the populations that have none, by their names.
void dress_populations(LevelData& level, Palette& palette, Reading& reading);

}  // namespace talus::gen
