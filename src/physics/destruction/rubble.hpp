#pragma once

#include "physics/dynamics/dynamics.hpp"

namespace talus {

/// Writes small debris that sleeps on the terrain back into it, voxel for voxel. Call it every tick.
void settle_rubble(Dynamics& dynamics);

}  // namespace talus
