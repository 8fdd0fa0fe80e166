#pragma once

#include <vector>

#include "physics/dynamics/body.hpp"
#include "physics/dynamics/solver_kernels.hpp"

namespace talus {

/// One manifold in one tick, with all that the later stages need of it, so that they do not chase pointers.
struct alignas(64) Touch {
  /// A manifold of `pair`, with its bodies where they now are.
  Touch(Contact& pair, Manifold& source);

  Contact* contact;
  Manifold* manifold;
  std::array<int, 2> slots;  ///< 0 for the terrain.
  int unmoved_slot = 0;      ///< If not 0, the body that this contact does not act on.
  int point_count;
  float impact_speed = 0;  ///< How fast the points close that meet in this tick, m/s.
  int impact_point = 0;    ///< The fastest of them.

  // Set by the solver.
  int loaded_points = 0;
  float lift = 0;  ///< The upward impulse on B in the last substep, friction included.

  alignas(64) ContactGeometry geometry;
};

/// What the stages that only sort and connect need of a touch, in a fraction of its size.
struct TouchLink {
  Touch* touch;
  std::array<int, 2> slots;
  std::uint8_t point_count;
  bool touching;
};

/// Those that the bodies of one run of the partition look after.
struct alignas(64) RunTouches {
  std::vector<Touch> touches;
  std::vector<TouchLink> links;
};

}  // namespace talus
