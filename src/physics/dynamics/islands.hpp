#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/body.hpp"

namespace talus {

/// Marks, by slot, the bodies of every island of touching bodies that has been quiet for long enough. An island
/// sleeps as one: a body asleep under a moving one would not hold it up.
std::vector<bool> find_resting_islands(std::span<Body* const> awake, std::span<Contact* const> contacts);

}  // namespace talus
