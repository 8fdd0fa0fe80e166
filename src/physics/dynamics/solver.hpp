#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/batch_plan.hpp"
#include "physics/dynamics/constraint_tree.hpp"
#include "physics/dynamics/load_scaling.hpp"
#include "physics/dynamics/solver_bodies.hpp"
#include "physics/joints/joint_solver.hpp"

namespace talus {

/// Moves the awake bodies through one tick, under gravity, their contacts and their joints.
class Solver {
 public:
  Solver(double voxel_size, const ConstraintTree& constraints) : voxel_size_(voxel_size), constraints_(constraints) {}

  struct Motion {
    Vec3 velocity{0};
    Vec3 spin{0};
  };

  /// Before any `step` of a tick. `awake` is in the order of slots.
  void begin(std::span<Body* const> awake, const PhysicsSettings& settings);
  /// Several groups may step at once.
  void step(const ConstraintTree::Group& group, int seat);

  /// By slot, as the tick began.
  std::span<const Motion> motions_before() const { return before_; }

 private:
  struct alignas(64) NodeWork {
    BatchPlan plan;
    std::vector<ContactBatch> batches;  // Only grows.
    JointSolver joints;
    std::vector<LoadScaling::Support> supports;
  };

  template <class Work>
  void for_each_body(int run, const Work& work);
  void load_body(Body& body);
  void load_node(int node, NodeWork& work);
  void run_pass(SolverPass pass, int node, NodeWork& work);
  void store_node(int node, NodeWork& work);
  void store_body(Body& body);

  double voxel_size_;
  const ConstraintTree& constraints_;
  std::span<Body* const> awake_;
  PhysicsSettings settings_;
  SolverParameters parameters_;
  SolverBodies bodies_;
  LoadScaling loads_;
  std::vector<Motion> before_;
  std::vector<int> loaded_points_;
  std::vector<std::vector<NodeWork>>
      work_;  // By seat, so that one group after another uses memory that is in the cache.
};

}  // namespace talus
