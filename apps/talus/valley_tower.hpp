#pragma once

#include <array>

#include "talus/physics/states.hpp"

/// The valley's tower, which stands in the same place for every seed. Tests check this against the level.
namespace talus::valley_tower {

inline constexpr double height = 9.9;

/// One bomb for each leg. Seen from the start, the right legs are only nicked at the ankle and the left ones are blown
/// away, so that it lands on two legs and topples to the left.
inline constexpr std::array<Blast, 4> charges{
    {{{3.15, 0.5, -12.85}, 0.5}, {{3.15, 0.5, -15.15}, 0.5}, {{0.85, 2, -12.85}, 2}, {{0.85, 2, -15.15}, 2}}};

}  // namespace talus::valley_tower
