#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "physics/float4.hpp"
#include "physics/lanes.hpp"

namespace talus {

/// A body during a tick. Slot 0 is the terrain, and is never written.
struct alignas(64) SolverBody {
  alignas(16) Vec3 velocity{0};
  alignas(16) Vec3 spin{0};
  alignas(16) Vec3 moved{0};  ///< Since the tick began.
  alignas(16) Vec3 turned{0};
};

/// A body's inverse mass and inertia, in the world's axes.
struct alignas(32) SolverInertia {
  Vec3 diagonal{0};  ///< xx, yy, zz.
  float inverse_mass = 0;
  alignas(16) Vec3 products{0};  ///< xy, xz, yz.

  Mat3 matrix() const {
    return {diagonal.x, products.x, products.y, products.x, diagonal.y, products.z, products.y, products.z, diagonal.z};
  }
};

/// What happens to a body in each substep, whatever it touches.
struct alignas(32) SolverDrive {
  Vec3 velocity_gain{0};
  float velocity_kept = 1;
  Vec3 spin_gain{0};
  float spin_kept = 1;
};

/// A manifold as the tick begins, in the world's axes.
struct ContactGeometry {
  static constexpr float no_point = 1e6F;  ///< As a separation.
  static constexpr Float4 absent{0, 0, 0, no_point};

  Float4 normal{};
  Float4 b_to_a{};    ///< Between the centres.
  Float4 friction{};  ///< As in Manifold, like the next.
  Float4 impulses{};
  std::array<Float4, 4> points{absent, absent, absent, absent};  ///< From B's centre, and fourth the separation.
};

struct BatchSources {
  std::array<const ContactGeometry*, batch_lanes> geometry;
  std::array<std::array<const SolverInertia*, batch_lanes>, 2> inertias;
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

/// Completes a batch whose slots and number of points are set.
void prepare_batch(const BatchSources& sources, ContactBatch& batch);

/// One substep of gravity, forces and damping.
void drive_bodies(std::span<SolverBody> bodies, const SolverDrive* drives);
void move_bodies(std::span<SolverBody> bodies, float seconds);

void solve_batches(SolverPass pass, std::span<ContactBatch> batches, SolverBody* bodies,
                   const SolverParameters& parameters);

}  // namespace talus
