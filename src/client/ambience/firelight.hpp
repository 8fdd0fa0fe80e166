#pragma once

#include <span>

#include "talus/render/ambience.hpp"
#include "talus/world/signs.hpp"

namespace talus {

/// Up to `count` flickering lamps for the flames, each for a group of them. Groups are smaller near the eye.
std::vector<Lamp> firelight(std::span<const Flame> flames, const DVec3& eye, std::size_t count, double time);

}  // namespace talus
