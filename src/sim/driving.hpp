#pragma once

#include "talus/sim/simulation.hpp"

namespace talus {

/// One tick of a vehicle's springs and tyres.
void roll_wheels(Simulation& simulation, Vehicle& vehicle);

/// Breaks the thin, weak terrain that a vehicle is about to hit. Left to the solver, any wall would stop it dead first.
void ram_walls(Simulation& simulation, const Vehicle& vehicle);

}  // namespace talus
