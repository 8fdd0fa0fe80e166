#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/solver.hpp"
#include "talus/physics/events.hpp"

namespace talus {

/// An impact, with what breaking things needs beyond the event.
struct Strike {
  Impact impact;
  std::array<IVec3, 2> cells;  ///< The voxel that was hit on each side, in its volume's grid.
  Vec3 velocity_before;        ///< Side 1's.
  Vec3 spin_before;
};

/// The impacts of the tick just solved. They are told by closing speed, so no resting load is ever one.
void find_strikes(const World& world, std::span<const Touch> touches, std::span<const Solver::Motion> before,
                  std::vector<Strike>& strikes);

}  // namespace talus
