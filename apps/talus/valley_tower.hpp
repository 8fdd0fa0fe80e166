#pragma once

#include <array>

#include "talus/core/math.hpp"

/// The valley's tower, which stands in the same place for every seed. Tests check this against the level.
namespace talus::valley_tower {

/// A point in each of the two legs on the left, seen from the start. Without them it topples to the left.
inline constexpr std::array<DVec3, 2> left_legs{{{0.85, 1.2, -12.85}, {0.85, 1.2, -15.15}}};
inline constexpr double height = 9.9;

}  // namespace talus::valley_tower
