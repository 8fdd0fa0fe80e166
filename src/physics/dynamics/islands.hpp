#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/solver.hpp"

namespace talus {

/// Marks, by slot, the bodies of every island of touching or jointed bodies that has been quiet for long enough.
/// An island sleeps as one: a body asleep under a moving one would not hold it up.
std::vector<bool> find_resting_islands(std::span<const Solver::Outcome> bodies, std::span<const Touch> touches,
                                       std::span<Joint* const> joints);

}  // namespace talus
