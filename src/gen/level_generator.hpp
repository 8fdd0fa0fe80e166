#pragma once

#include "gen/level_file.hpp"

namespace talus::gen {

/// Makes the voxels of a level: its point nodes, then its groves, then its placements.
std::shared_ptr<const Generator> make_generator(std::unique_ptr<const Level> level, double voxel_size);

}  // namespace talus::gen
