#include "physics/dynamics/solver.hpp"

#include <algorithm>
#include <numbers>

#include "talus/core/jobs.hpp"

namespace talus {
namespace {

constexpr float contact_hertz = 60;  // A quarter of the substep rate, the stiffest that stays stable.
constexpr float contact_damping_ratio = 10;
constexpr float max_push = 1;  // m/s.

constexpr float air_damping = 0.05F;  // Of spin, 1/s.
// Friction has no leverage on a chip that spins about its one contact, so small bodies also feel rolling resistance.
constexpr float rolling_damping = 3;     // 1/s.
constexpr float rolling_radius = 0.25F;  // Metres.

constexpr float quiet_speed = 0.05F;  // m/s, of any point.

// Below this many batches a worker costs more to wake than it saves.
constexpr std::size_t batches_per_job = 48;

SolverParameters parameters_for(const PhysicsSettings& settings) {
  const float omega = 2 * std::numbers::pi_v<float> * contact_hertz;
  const float damping = 2 * contact_damping_ratio + substep_seconds * omega;
  const float stiffness = substep_seconds * omega * damping;
  return {.per_substep = 1 / substep_seconds,
          .bias_rate = omega / damping,
          .max_push = max_push,
          .mass_scale = stiffness / (1 + stiffness),
          .impulse_scale = 1 / (1 + stiffness),
          .friction = static_cast<float>(settings.friction)};
}

void put(Lanes3& lanes, std::size_t lane, const Vec3& value) {
  for (int axis = 0; axis < 3; ++axis) lanes[axis][lane] = value[axis];
}

Vec3 get(const Lanes3& lanes, std::size_t lane) { return {lanes[0][lane], lanes[1][lane], lanes[2][lane]}; }

void load_points(const Contact& contact, const Manifold& manifold, std::size_t lane, ContactBatch& batch,
                 BatchGeometry& geometry) {
  const BodyFrame& a = contact.frame_a();
  const BodyFrame& b = contact.b->frame;
  const Vec3 normal = a.basis * manifold.normal;
  const Vec3 b_to_a(a.centre - b.centre);
  put(batch.normal, lane, normal);
  put(geometry.b_to_a, lane, b_to_a);
  put(geometry.friction, lane, manifold.friction);
  batch.twist.impulse[lane] = manifold.twist;

  std::array<float, 4> gaps{};
  for (int i = 0; i < manifold.count; ++i) {
    const Vec3 arm = b.basis * manifold.points[i].on_b;
    const float separation = glm::dot(arm - b_to_a - a.basis * manifold.points[i].on_a, normal);
    put(geometry.arms[i], lane, arm);
    batch.points[i].separation[lane] = separation;
    batch.points[i].row.impulse[lane] = manifold.points[i].impulse;
    gaps[i] = std::max(separation, 0.0F);
  }
  // Friction acts among the points that touch, or that will touch first.
  const float least_gap = *std::min_element(gaps.begin(), gaps.begin() + manifold.count);
  std::array<float, 4> weights{};
  for (int i = 0; i < manifold.count; ++i) weights[i] = std::max(1 - (gaps[i] - least_gap) / touching_distance, 1e-3F);
  const float share = 1 / (weights[0] + weights[1] + weights[2] + weights[3]);
  for (int i = 0; i < manifold.count; ++i) geometry.weights[i][lane] = weights[i] * share;
}

}  // namespace

void Solver::step(std::span<Body* const> awake, std::span<Contact* const> contacts, const PhysicsSettings& settings) {
  const auto for_each = [&](std::size_t count, std::size_t grain, const auto& work) {
    jobs_.parallel_for(count, grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) work(i);
    });
  };
  load_bodies(awake, contacts, static_cast<float>(settings.gravity));
  plan_.build(contacts, awake.size());
  if (batches_.size() < plan_.batch_count()) batches_.resize(plan_.batch_count());
  for_each(plan_.batch_count(), 16, [&](std::size_t batch) { load_batch(batch); });

  const SolverParameters parameters = parameters_for(settings);
  for (int substep = 0; substep < substeps; ++substep) {
    for (std::size_t i = 1; i < bodies_.size(); ++i) {
      bodies_[i].velocity.y -= inertias_[i].gravity_step;
      bodies_[i].spin *= inertias_[i].spin_kept;
    }
    run_pass(SolverPass::warm_start, parameters);
    run_pass(SolverPass::push, parameters);
    for (SolverBody& body : bodies_) {
      body.moved += body.velocity * substep_seconds;
      body.turned += body.spin * substep_seconds;
    }
    run_pass(SolverPass::relax, parameters);
  }

  for_each(plan_.batch_count(), 128, [&](std::size_t batch) { store_batch(batch); });
  for_each(awake.size(), 512, [&](std::size_t slot) { store_body(*awake[slot]); });
}

void Solver::load_bodies(std::span<Body* const> awake, std::span<Contact* const> contacts, float gravity) {
  bodies_.assign(1, {});
  inertias_.assign(1, {});
  for (const Body* body : awake) {
    const float lightness = body->mass / body->solver_mass;
    const Mat3 inverse = body->world_inverse_inertia() * lightness;
    bodies_.push_back({.velocity = body->frame.velocity, .spin = body->frame.spin});
    inertias_.push_back(
        {.inverse_mass = 1 / body->solver_mass,
         .inverse = {inverse[0][0], inverse[1][1], inverse[2][2], inverse[0][1], inverse[0][2], inverse[1][2]},
         .gravity_step = gravity * substep_seconds * lightness,
         .spin_kept = 1 / (1 + air_damping * substep_seconds)});
  }
  for (const Contact* contact : contacts) {
    if (contact->state.touching && contact->b->frame.radius < rolling_radius) {
      inertias_[contact->b->slot + 1].spin_kept = 1 / (1 + rolling_damping * substep_seconds);
    }
  }
}

void Solver::load_batch(std::size_t index) {
  ContactBatch& batch = batches_[index];
  BatchGeometry geometry{};
  batch.slots = {};
  batch.inverse_mass = {};
  batch.normal = {};
  batch.twist.impulse = {};
  const std::span lanes = plan_.lanes_of(index);
  batch.point_count = lanes[0].manifold->count;
  for (int i = 0; i < batch.point_count; ++i) batch.points[i].separation = batch.points[i].row.impulse = {};

  for (std::size_t lane = 0; lane < lanes.size() && lanes[lane].contact != nullptr; ++lane) {
    const Contact& contact = *lanes[lane].contact;
    for (int side = 0; side < 2; ++side) {
      const Body* body = side == 0 ? contact.a : contact.b;
      if (body == nullptr) continue;
      const Inertia& inertia = inertias_[body->slot + 1];
      batch.slots[side][lane] = body->slot + 1;
      batch.inverse_mass[side][lane] = inertia.inverse_mass;
      for (int i = 0; i < 6; ++i) geometry.inverse_inertia[side][i][lane] = inertia.inverse[i];
    }
    load_points(contact, *lanes[lane].manifold, lane, batch, geometry);
  }
  prepare_batch(geometry, batch);
}

void Solver::run_pass(SolverPass pass, const SolverParameters& parameters) {
  const auto solve = [&](std::size_t begin, std::size_t end) {
    solve_batches(pass, std::span(batches_).subspan(begin, end - begin), bodies_.data(), parameters);
  };
  std::size_t first = 0;
  for (const std::size_t last : plan_.colour_ends()) {
    if (last - first < 2 * batches_per_job) {
      solve(first, last);
    } else {
      jobs_.parallel_for(last - first, batches_per_job,
                         [&](std::size_t begin, std::size_t end) { solve(first + begin, first + end); });
    }
    first = last;
  }
}

void Solver::store_batch(std::size_t index) const {
  const ContactBatch& batch = batches_[index];
  const std::span lanes = plan_.lanes_of(index);
  for (std::size_t lane = 0; lane < lanes.size() && lanes[lane].manifold != nullptr; ++lane) {
    Manifold& manifold = *lanes[lane].manifold;
    for (int i = 0; i < manifold.count; ++i) manifold.points[i].impulse = batch.points[i].row.impulse[lane];
    manifold.friction = get(batch.tangents[0], lane) * batch.friction[0].impulse[lane] +
                        get(batch.tangents[1], lane) * batch.friction[1].impulse[lane];
    manifold.twist = batch.twist.impulse[lane];
  }
}

void Solver::store_body(Body& body) const {
  const SolverBody& solved = bodies_[body.slot + 1];
  body.set_motion(solved.velocity, solved.spin);
  body.advance(solved.moved, solved.turned);
  // Being pushed out of an overlap moves a body without giving it speed.
  const float moved = glm::length(solved.moved) + glm::length(solved.turned) * body.frame.radius;
  const bool quiet = std::max(moved, body.frame.travel()) < quiet_speed * static_cast<float>(tick_seconds);
  body.quiet_ticks = quiet ? body.quiet_ticks + 1 : 0;
}

}  // namespace talus
