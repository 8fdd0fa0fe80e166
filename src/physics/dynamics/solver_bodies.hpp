#pragma once

#include <array>
#include <vector>

#include "physics/dynamics/solver_kernels.hpp"
#include "talus/core/coordinates.hpp"

namespace talus {

inline constexpr int substeps = 4;
inline constexpr float substep_seconds = static_cast<float>(tick_seconds / substeps);

/// A constraint as a damped spring, as in Box2D's soft step.
struct Softness {
  Softness() = default;
  Softness(float hertz, float damping_ratio) {
    const float omega = 6.2831853F * hertz;
    const float damping = 2 * damping_ratio + substep_seconds * omega;
    const float stiffness = substep_seconds * omega * damping;
    bias_rate = omega / damping;
    mass_scale = stiffness / (1 + stiffness);
    impulse_scale = 1 / (1 + stiffness);
  }

  float bias_rate = 0;  ///< The speed at which each unit of error is corrected, 1/s.
  float mass_scale = 1;
  float impulse_scale = 0;
};

/// The bodies of one tick, by slot. Slot 0 is the terrain.
struct SolverBodies {
  std::vector<SolverBody> motions;
  std::vector<SolverInertia> inertias;
  std::vector<SolverDrive> drives;
};

}  // namespace talus
