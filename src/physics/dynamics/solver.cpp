#include "physics/dynamics/solver.hpp"

#include <algorithm>
#include <utility>

#include "physics/dynamics/body_set.hpp"
#include "physics/vectors.hpp"
#include "talus/core/jobs.hpp"

namespace talus {
namespace {

constexpr auto tick = static_cast<float>(tick_seconds);

constexpr float contact_hertz = 40;  // Any stiffer, and wide stacks begin to tremble.
constexpr float contact_damping_ratio = 10;
constexpr float max_push = 1;  // m/s.

// Friction has no leverage on a chip that spins about its one contact, so small bodies also feel rolling resistance.
constexpr float rolling_damping = 3;     // 1/s.
constexpr float rolling_radius = 0.25F;  // Metres.

constexpr float dithering_damping = 6;  // 1/s.

constexpr float settled_speed = 0.2F;  // Below it, a body is taken to be part of a stack.

constexpr std::size_t batches_per_job = 4;

SolverParameters parameters_for(const PhysicsSettings& settings) {
  const Softness soft(contact_hertz, contact_damping_ratio);
  return {1 / substep_seconds, soft.bias_rate,     max_push,
          soft.mass_scale,     soft.impulse_scale, static_cast<float>(settings.friction)};
}

// A pair's manifolds are summed first, so that two bodies jammed in each other count for nothing.
void add_loads(std::span<const Touch> touches, std::span<Solver::Outcome> outcomes, LoadScaling& loads) {
  for (auto touch = touches.begin(); touch != touches.end();) {
    const Touch& first = *touch;
    float lift = 0;
    for (; touch != touches.end() && touch->contact == first.contact; ++touch) {
      outcomes[first.slot_a].loaded_points += touch->loaded_points;
      outcomes[first.slot_b].loaded_points += touch->loaded_points;
      lift += touch->lift;
    }
    if (first.unmoved_slot == 0) loads.add(first.slot_a, first.slot_b, lift, false);
  }
}

Rest::Footing footing_of(const Body& body, int loaded_points) {
  if (body.traits.kinematic) return Rest::Footing::kinematic;
  if (!body.jointed.empty() || loaded_points == 0) return Rest::Footing::loose;
  return loaded_points < 3 ? Rest::Footing::perched : Rest::Footing::propped;
}

}  // namespace

void Solver::step(std::span<Body* const> awake, std::span<Touch> touches, std::span<Joint* const> joints,
                  const PhysicsSettings& settings) {
  const auto for_each = [&](std::size_t count, std::size_t grain, const auto& work) {
    jobs_.parallel_for(count, grain, [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) work(i);
    });
  };
  const std::size_t slots = awake.size() + 1;
  bodies_.motions.resize(slots);
  bodies_.inertias.resize(slots);
  bodies_.drives.resize(slots);
  outcomes_.resize(slots);
  loads_.reset(slots);
  for_each(awake.size(), 64, [&](std::size_t i) { load_body(*awake[i], settings); });
  plan_.build(touches, slots);
  if (batches_.size() < plan_.batch_count()) batches_.resize(plan_.batch_count());
  for_each(plan_.batch_count(), batches_per_job, [&](std::size_t batch) { load_batch(batch); });
  joints_.prepare(joints);

  const SolverParameters parameters = parameters_for(settings);
  for (int substep = 0; substep < substeps; ++substep) {
    for_each(slots, 512, [&](std::size_t slot) {
      SolverBody& body = bodies_.motions[slot];
      const SolverBodies::Drive& drive = bodies_.drives[slot];
      body.velocity = body.velocity * drive.velocity_kept + drive.velocity_gain;
      body.spin = body.spin * drive.spin_kept + drive.spin_gain;
    });
    run_pass(SolverPass::warm_start, parameters);
    run_pass(SolverPass::push, parameters);
    for_each(slots, 512, [&](std::size_t slot) {
      SolverBody& body = bodies_.motions[slot];
      body.moved += body.velocity * substep_seconds;
      body.turned += body.spin * substep_seconds;
    });
    run_pass(SolverPass::relax, parameters);
  }

  for_each(plan_.batch_count(), 4 * batches_per_job, [&](std::size_t batch) { store_batch(batch); });
  outcomes_[0] = {};
  add_loads(touches, outcomes_, loads_);
  joints_.add_loads(loads_);
  loads_.hand_down();
  for_each(awake.size(), 32, [&](std::size_t i) { store_body(*awake[i]); });
}

void Solver::load_body(Body& body, const PhysicsSettings& settings) {
  const float lightness = body.mass / body.solver_mass;
  const Mat3 inverse = body.world_inverse_inertia() * lightness;
  const float inverse_mass = body.inverse_mass() * lightness;
  bodies_.motions[body.slot] = {.velocity = body.frame.velocity, .spin = body.frame.spin};
  bodies_.inertias[body.slot] = {
      inverse_mass, {inverse[0][0], inverse[1][1], inverse[2][2], inverse[0][1], inverse[0][2], inverse[1][2]}};
  outcomes_[body.slot] = {.velocity_before = body.frame.velocity, .spin_before = body.frame.spin};
  loads_.set_body(body.slot, {body.mass, body.solver_mass, body.burden}, body.frame.centre.y);

  SolverBodies::Drive& drive = bodies_.drives[body.slot] = {};
  const Vec3 force = std::exchange(body.force, Vec3(0));
  const Vec3 torque = std::exchange(body.torque, Vec3(0));
  if (body.traits.kinematic) return;
  const float rolling = !body.bears_load                     ? 0
                        : body.rest.is_dithering()           ? dithering_damping
                        : body.frame.radius < rolling_radius ? rolling_damping
                                                             : 0;
  drive.velocity_gain =
      (force * inverse_mass - Vec3(0, static_cast<float>(settings.gravity) * lightness, 0)) * substep_seconds;
  drive.spin_gain = inverse * torque * substep_seconds;
  drive.velocity_kept = 1 / (1 + static_cast<float>(settings.linear_damping) * substep_seconds);
  drive.spin_kept = 1 / (1 + (static_cast<float>(settings.angular_damping) + rolling) * substep_seconds);
}

void Solver::load_batch(std::size_t index) {
  ContactBatch& batch = batches_[index];
  BatchGeometry geometry{};
  batch.slots = {};
  batch.inverse_mass = {};
  batch.normal = {};
  batch.twist.impulse = {};
  const std::span lanes = plan_.lanes_of(index);
  batch.point_count = lanes[0]->point_count;
  for (int i = 0; i < batch.point_count; ++i) batch.points[i].separation = batch.points[i].row.impulse = {};

  for (std::size_t lane = 0; lane < lanes.size() && lanes[lane] != nullptr; ++lane) {
    for (int side = 0; side < 2; ++side) {
      const int slot = side == 0 ? lanes[lane]->slot_a : lanes[lane]->slot_b;
      batch.slots[side][lane] = slot;
      if (slot == lanes[lane]->unmoved_slot) continue;
      batch.inverse_mass[side][lane] = bodies_.inertias[slot].inverse_mass;
      for (int i = 0; i < 6; ++i) geometry.inverse_inertia[side][i][lane] = bodies_.inertias[slot].inverse[i];
    }
    load_points(*lanes[lane], lane, batch, geometry);
  }
  prepare_batch(geometry, batch);
}

void Solver::load_points(Touch& touch, std::size_t lane, ContactBatch& batch, BatchGeometry& geometry) const {
  const Manifold& manifold = *touch.manifold;
  const BodyFrame& a = touch.contact->frame_a();
  const BodyFrame& b = touch.contact->b->frame;
  const Vec3 normal = a.basis * manifold.normal;
  const Vec3 b_to_a(a.centre - b.centre);
  put_lane(batch.normal, lane, normal);
  put_lane(geometry.b_to_a, lane, b_to_a);
  put_lane(geometry.friction, lane, manifold.friction);
  batch.twist.impulse[lane] = manifold.twist;

  const float centres_apart = -glm::dot(b_to_a, normal);
  const float closing_at_centre = glm::dot(a.velocity_at(b.centre) - b.velocity, normal);
  const Vec3 closing_per_arm = glm::cross(normal, a.spin - b.spin);
  std::array<float, 4> gaps{};
  for (int i = 0; i < manifold.count; ++i) {
    const Vec3 arm = b.basis * manifold.points[i].on_b;
    const float separation = glm::dot(arm, normal) + centres_apart - glm::dot(manifold.points[i].on_a, manifold.normal);
    put_lane(geometry.arms[i], lane, arm);
    batch.points[i].separation[lane] = separation;
    batch.points[i].row.impulse[lane] = manifold.points[i].impulse;
    gaps[i] = std::max(separation, 0.0F);
    const float closing = closing_at_centre + glm::dot(closing_per_arm, arm);
    // The last substep already brakes a point that would arrive in the one after.
    const bool arrives = closing * (tick + substep_seconds) + touching_distance > separation;
    if (arrives && closing > touch.impact_speed && manifold.points[i].impulse == 0) {
      touch.impact_speed = closing;
      touch.impact_point = i;
    }
  }
  // Friction acts among the points that touch, or that will touch first.
  const float least_gap = *std::min_element(gaps.begin(), gaps.begin() + manifold.count);
  std::array<float, 4> weights{};
  for (int i = 0; i < manifold.count; ++i)
    weights[i] = std::max(1 - (gaps[i] - least_gap) * (1 / touching_distance), 1e-3F);
  const float share = 1 / (weights[0] + weights[1] + weights[2] + weights[3]);
  for (int i = 0; i < manifold.count; ++i) geometry.weights[i][lane] = weights[i] * share;
}

void Solver::run_pass(SolverPass pass, const SolverParameters& parameters) {
  joints_.solve(pass, bodies_);
  std::size_t first = 0;
  for (const std::size_t last : plan_.colour_ends()) {
    jobs_.parallel_for(last - first, batches_per_job, [&](std::size_t begin, std::size_t end) {
      solve_batches(pass, std::span(batches_).subspan(first + begin, end - begin), bodies_.motions.data(), parameters);
    });
    first = last;
  }
}

void Solver::store_batch(std::size_t index) const {
  const ContactBatch& batch = batches_[index];
  const std::span lanes = plan_.lanes_of(index);
  for (std::size_t lane = 0; lane < lanes.size() && lanes[lane] != nullptr; ++lane) {
    Touch& touch = *lanes[lane];
    Manifold& manifold = *touch.manifold;
    for (int i = 0; i < touch.point_count; ++i) {
      manifold.points[i].impulse = batch.points[i].row.impulse[lane];
      touch.loaded_points += manifold.points[i].impulse > 0 ? 1 : 0;
    }

    manifold.friction = get_lane(batch.tangents[0], lane) * batch.friction[0].impulse[lane] +
                        get_lane(batch.tangents[1], lane) * batch.friction[1].impulse[lane];
    manifold.twist = batch.twist.impulse[lane];
    touch.lift = batch.normal[1][lane] * manifold.total_impulse() + manifold.friction.y;
  }
}

void Solver::store_body(Body& body) {
  const SolverBody& solved = bodies_.motions[body.slot];
  body.set_motion(solved.velocity, solved.spin);
  body.advance(limited(solved.moved, max_body_speed * tick), limited(solved.turned, max_body_spin * tick));
  body.update_reach(voxel_size_);
  const LoadScaling::Masses masses = loads_.next_masses(body.slot, body.frame.travel() < settled_speed * tick);
  body.solver_mass = masses.solver;
  body.burden = masses.burden;
  body.bears_load = outcomes_[body.slot].loaded_points > 0;
  body.rest.update(body.frame, footing_of(body, outcomes_[body.slot].loaded_points));
  outcomes_[body.slot].may_sleep = body.rest.may_sleep();
  outcomes_[body.slot].centre = body.frame.centre;
  outcomes_[body.slot].strayed = BodySet::has_strayed(body);
}

}  // namespace talus
