#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/load_scaling.hpp"
#include "physics/dynamics/solver_bodies.hpp"
#include "physics/joints/joint.hpp"

namespace talus {

/// Solves joints one by one, in each pass before the contacts.
class JointSolver {
 public:
  void prepare(std::span<Joint* const> joints);
  void solve(SolverPass pass, SolverBodies& bodies);
  void add_loads(LoadScaling& loads) const;

  /// A joint as it stood when the tick began, in the world's axes.
  struct Start {
    Joint* joint;
    std::array<int, 2> slots;
    std::array<Vec3, 2> arms;  ///< From each centre to its anchor.
    std::array<Vec3, 2> axes;
    Vec3 between;  ///< From A's anchor to B's.
    float angle;
    Softness spring;
  };

 private:
  std::vector<Start> joints_;
};

}  // namespace talus
