#pragma once

#include <cmath>

#include "physics/destruction/demolition.hpp"
#include "physics/destruction/explosives.hpp"

namespace talus {

inline constexpr double push_reach = 2;       ///< Radii.
inline constexpr double max_push_speed = 12;  ///< m/s, at a vigour of 1.

/// Speeds go with the root of the power, as they would with energy.
inline float vigour(const Explosion& explosion) {
  return static_cast<float>(std::sqrt(explosion.power / Blast().power));
}

/// Removes what the explosion overpowers, throws lumps of it, primes explosives and pushes the bodies around.
Destruction detonate(Dynamics& dynamics, Explosives& explosives, Explosion explosion);

}  // namespace talus
