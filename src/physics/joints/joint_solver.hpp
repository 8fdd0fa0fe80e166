#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/load_scaling.hpp"
#include "physics/joints/joint_forest.hpp"

namespace talus {

/// Solves joints, in each pass before the contacts: motors, limits, springs, joints of limited force and those that
/// close a loop one by one, from a warm start, and then the rest at once.
class JointSolver {
 public:
  void prepare(std::span<Joint* const> joints, const SolverBodies& bodies);
  void solve(SolverPass pass, SolverBodies& bodies);
  void add_loads(LoadScaling& loads, std::vector<LoadScaling::Support>& supports) const;

 private:
  std::vector<JointPose> starts_;
  std::vector<bool> in_forest_;
  JointForest forest_;
};

}  // namespace talus
