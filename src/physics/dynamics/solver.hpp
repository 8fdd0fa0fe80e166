#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/batch_plan.hpp"
#include "physics/dynamics/load_scaling.hpp"
#include "physics/dynamics/solver_bodies.hpp"
#include "physics/joints/joint_solver.hpp"

namespace talus {

class JobSystem;

/// Moves the awake bodies through one tick, under gravity, their contacts and their joints.
class Solver {
 public:
  Solver(double voxel_size, JobSystem& jobs) : voxel_size_(voxel_size), jobs_(jobs) {}

  /// What the stages after the solver need of a body.
  struct Outcome {
    DVec3 centre{0};
    bool may_sleep = false;
    int loaded_points = 0;
    bool strayed = false;  ///< From its broad-phase box.
    Vec3 velocity_before{0};
    Vec3 spin_before{0};
  };

  void step(std::span<Body* const> awake, std::span<Touch> touches, std::span<Joint* const> joints,
            const PhysicsSettings& settings);

  /// By slot, for the last step.
  std::span<const Outcome> outcomes() const { return outcomes_; }

 private:
  void load_body(Body& body, const PhysicsSettings& settings);
  void load_batch(std::size_t index);
  void load_points(Touch& touch, std::size_t lane, ContactBatch& batch, BatchGeometry& geometry) const;
  void run_pass(SolverPass pass, const SolverParameters& parameters);
  void store_batch(std::size_t index) const;
  void store_body(Body& body);

  double voxel_size_;
  JobSystem& jobs_;
  BatchPlan plan_;
  SolverBodies bodies_;
  JointSolver joints_;
  LoadScaling loads_;
  std::vector<Outcome> outcomes_;
  std::vector<ContactBatch> batches_;  // Only grows.
};

}  // namespace talus
