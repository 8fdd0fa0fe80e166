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
  struct Inertia {
    float inverse_mass = 0;
    std::array<float, 6> inverse{};  ///< In the world's axes: xx, yy, zz, xy, xz, yz.

    Vec3 spin_from(const Vec3& torque) const {
      const auto& [xx, yy, zz, xy, xz, yz] = inverse;
      return Mat3(xx, xy, xz, xy, yy, yz, xz, yz, zz) * torque;
    }
  };

  /// What happens to a body in each substep, whatever it touches.
  struct Drive {
    Vec3 velocity_gain{0};
    float velocity_kept = 1;
    Vec3 spin_gain{0};
    float spin_kept = 1;
  };

  std::vector<SolverBody> motions;
  std::vector<Inertia> inertias;
  std::vector<Drive> drives;
};

}  // namespace talus
