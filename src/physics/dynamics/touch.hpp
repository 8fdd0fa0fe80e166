#pragma once

#include "physics/dynamics/body.hpp"

namespace talus {

/// One manifold in one tick, with what the serial stages need of it, so that they do not chase pointers.
struct Touch {
  Contact* contact = nullptr;
  Manifold* manifold = nullptr;
  int slot_a = 0;  ///< 0 for the terrain.
  int slot_b = 0;
  int point_count = 0;
  bool touching = false;
  int unmoved_slot = 0;  ///< If not 0, the body that this contact does not act on.

  // Set by the solver.
  int loaded_points = 0;
  float lift = 0;          ///< The upward impulse on B in the last substep, friction included.
  float impact_speed = 0;  ///< How fast the points closed that met in this tick, m/s.
  int impact_point = 0;    ///< The fastest of them.
};

}  // namespace talus
