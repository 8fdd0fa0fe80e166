#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "physics/lanes.hpp"

namespace talus {

/// A body during a tick. Slot 0 is the terrain, and is never written.
struct alignas(64) SolverBody {
  alignas(16) Vec3 velocity{0};
  alignas(16) Vec3 spin{0};
  alignas(16) Vec3 moved{0};  ///< Since the tick began.
  alignas(16) Vec3 turned{0};
};

/// What `prepare_batch` needs beyond what stays in the batch. Vectors are in the world's axes.
struct BatchGeometry {
  std::array<std::array<Lanes, 6>, 2> inverse_inertia;  ///< Of A and B: xx, yy, zz, xy, xz, yz.
  Lanes3 b_to_a;                                        ///< Between the centres.
  std::array<Lanes3, 4> arms;                           ///< From B's centre to each point.
  std::array<Lanes, 4> weights;  ///< Each point's share in the place where friction acts; zero for no point.
  Lanes3 friction;               ///< Last tick's impulse.
};

/// Eight manifolds that share no body.
struct ContactBatch {
  /// One direction of one constraint.
  struct Row {
    std::array<Lanes3, 2> lever;  ///< The speed along it for each rad/s of A and of B.
    std::array<Lanes3, 2> kick;   ///< The spin that a unit impulse gives A and B.
    Lanes mass;
    Lanes impulse;
  };

  struct Point {
    Row row;
    Lanes separation;  ///< When the tick began.
    Lanes radius;      ///< From where friction acts.
  };

  std::array<std::array<std::int32_t, batch_lanes>, 2> slots;
  std::array<Lanes, 2> inverse_mass;
  Lanes3 normal;
  std::array<Lanes3, 2> tangents;
  std::array<Row, 2> friction;
  Row twist;
  int point_count;  ///< The most in any lane.
  std::array<Point, 4> points;
};

struct SolverParameters {
  float per_substep = 0;  ///< 1/s.
  float bias_rate = 0;    ///< The speed at which each metre of overlap is pushed out, 1/s.
  float max_push = 0;     ///< m/s.
  float mass_scale = 1;
  float impulse_scale = 0;
  float friction = 0;
};

enum class SolverPass {
  warm_start,  ///< Applies the impulses of the substep before.
  push,        ///< Solves softly, pushing overlap out.
  relax,       ///< Solves rigidly with no push, which takes back the speed that pushing added.
};

/// Completes a batch whose slots, inverse masses, normal, separations and impulses (but friction's) are set.
void prepare_batch(const BatchGeometry& geometry, ContactBatch& batch);

void solve_batches(SolverPass pass, std::span<ContactBatch> batches, SolverBody* bodies,
                   const SolverParameters& parameters);

}  // namespace talus
