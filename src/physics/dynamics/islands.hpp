#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/constraint_tree.hpp"

namespace talus {

/// Marks, by slot, the bodies of every island of touching or jointed bodies that has none that is `restless`.
/// An island sleeps as one: a body asleep under a moving one would not hold it up.
std::vector<bool> find_resting_islands(const ConstraintTree& constraints, std::span<const std::uint8_t> restless);

}  // namespace talus
