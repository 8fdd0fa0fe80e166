#pragma once

#include "physics/destruction/explosives.hpp"

namespace talus {

/// Wears, bites and shatters what was struck in the last tick.
///
/// A material breaks at a closing speed, in m/s, of its strength over the sensitivity. From 30% of that it is worn.
/// What the blow can do is also bounded by its energy, so a pebble does not crack a wall.
void apply_strikes(Dynamics& dynamics, Explosives& explosives);

}  // namespace talus
