#pragma once

#include <span>
#include <vector>

#include "physics/dynamics/batch_plan.hpp"
#include "talus/physics/states.hpp"

namespace talus {

class JobSystem;

inline constexpr int substeps = 4;
inline constexpr float substep_seconds = static_cast<float>(tick_seconds / substeps);

/// Moves the awake bodies through one tick, under gravity and their contacts.
class Solver {
 public:
  explicit Solver(JobSystem& jobs) : jobs_(jobs) {}

  /// Each body's slot is its place in `awake`. Also counts the ticks for which each has been nearly still.
  void step(std::span<Body* const> awake, std::span<Contact* const> contacts, const PhysicsSettings& settings);

 private:
  struct Inertia {
    float inverse_mass = 0;
    std::array<float, 6> inverse{};  // As in BatchGeometry.
    float gravity_step = 0;          // m/s a substep.
    float spin_kept = 1;             // In a substep.
  };

  void load_bodies(std::span<Body* const> awake, std::span<Contact* const> contacts, float gravity);
  void load_batch(std::size_t index);
  void run_pass(SolverPass pass, const SolverParameters& parameters);
  void store_batch(std::size_t index) const;
  void store_body(Body& body) const;

  JobSystem& jobs_;
  BatchPlan plan_;
  // By slot + 1; the first is the terrain.
  std::vector<SolverBody> bodies_;
  std::vector<Inertia> inertias_;
  std::vector<ContactBatch> batches_;  // Only grows.
};

}  // namespace talus
