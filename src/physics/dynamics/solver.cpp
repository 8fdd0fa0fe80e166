#include "physics/dynamics/solver.hpp"

#include <algorithm>
#include <utility>

#include "physics/vectors.hpp"
#include "talus/core/detail/prefetch.hpp"

namespace talus {
namespace {

constexpr auto tick = static_cast<float>(tick_seconds);

constexpr float most_gain = 1e5;  // m/s or rad/s in a substep. Beyond it, products would overflow.
constexpr float runaway_speed = 1e9;
constexpr float contact_hertz = 40;  // Any stiffer, and wide stacks begin to tremble.
constexpr float contact_damping_ratio = 10;
constexpr float max_push = 1;  // m/s.

// Friction has no leverage on a chip that spins about its one contact, so small bodies also feel rolling resistance.
constexpr float rolling_damping = 3;     // 1/s.
constexpr float rolling_radius = 0.25F;  // Metres.

constexpr float dithering_damping = 6;  // 1/s.

constexpr float settled_speed = 0.2F;  // Below it, a body is taken to be part of a stack.

SolverParameters parameters_for(const PhysicsSettings& settings) {
  const Softness soft(contact_hertz, contact_damping_ratio);
  return {1 / substep_seconds, soft.bias_rate,     max_push,
          soft.mass_scale,     soft.impulse_scale, static_cast<float>(settings.friction)};
}

void store_impulses(const ContactBatch& batch, std::size_t lane, Touch& touch) {
  Manifold& manifold = *touch.manifold;
  for (int i = 0; i < touch.point_count; ++i) {
    manifold.impulses[i] = batch.points[i].row.impulse[lane];
    touch.loaded_points += manifold.impulses[i] > 0 ? 1 : 0;
  }
  const Vec3 friction = get_lane(batch.tangents[0], lane) * batch.friction[0].impulse[lane] +
                        get_lane(batch.tangents[1], lane) * batch.friction[1].impulse[lane];
  manifold.friction = widened(friction, batch.twist.impulse[lane]);
  touch.lift = batch.normal[1][lane] * manifold.total_impulse() + friction.y;
}

Rest::Footing footing_of(const Body& body, int loaded_points) {
  if (body.traits.kinematic) return Rest::Footing::kinematic;
  if (!body.jointed.empty() || loaded_points == 0) return Rest::Footing::loose;
  return loaded_points < 3 ? Rest::Footing::perched : Rest::Footing::propped;
}

}  // namespace

void Solver::begin(std::span<Body* const> awake, const PhysicsSettings& settings) {
  awake_ = awake;
  settings_ = settings;
  parameters_ = parameters_for(settings);
  const std::size_t slots = awake.size() + 1;
  bodies_.motions.resize(slots);
  bodies_.inertias.resize(slots);
  bodies_.drives.resize(slots);
  before_.resize(slots);
  loaded_points_.resize(slots);
  loads_.resize(slots);
  work_.resize(constraints_.seat_count());
  for (std::vector<NodeWork>& work : work_) work.resize(std::max(work.size(), constraints_.partition().nodes().size()));
}

template <class Work>
void Solver::for_each_body(int run, const Work& work) {
  const auto [first, end] = constraints_.partition().runs()[run];
  for (int slot = first; slot < end; ++slot) {
    if (slot + 1 < static_cast<int>(awake_.size())) awake_[slot + 1]->prefetch_motion();
    if (slot < static_cast<int>(awake_.size())) prefetch(&awake_[slot]->volume->pose, sizeof(Pose));
    work(*awake_[slot - 1]);
  }
}

void Solver::step(const ConstraintTree::Group& group, int seat) {
  const auto work = [&](int node) -> NodeWork& { return work_[seat][node - group.first_node()]; };
  group.for_each_run([&](int run) { for_each_body(run, [&](Body& body) { load_body(body); }); });
  group.for_each_node([&](int node) { load_node(node, work(node)); });
  for (int substep = 0; substep < substeps; ++substep) {
    for (const SolverPass pass : {SolverPass::warm_start, SolverPass::push, SolverPass::relax})
      group.sweep([&](int node) { run_pass(pass, node, work(node)); });
  }
  group.sweep([&](int node) { store_node(node, work(node)); });
  group.sweep([&](int node) { loads_.hand_down(work(node).supports); });
  group.for_each_run([&](int run) { for_each_body(run, [&](Body& body) { store_body(body); }); });
}

void Solver::load_body(Body& body) {
  // Joints need no added mass, and it would change how a rope swings.
  const float lightness = body.bears_load || body.jointed.empty() ? body.mass / body.solver_mass : 1;
  const Mat3 inverse = body.world_inverse_inertia() * lightness;
  const float inverse_mass = body.inverse_mass() * lightness;
  bodies_.motions[body.slot] = {.velocity = body.frame.velocity, .spin = body.frame.spin};
  bodies_.inertias[body.slot] = {
      {inverse[0][0], inverse[1][1], inverse[2][2]}, inverse_mass, {inverse[0][1], inverse[0][2], inverse[1][2]}};
  before_[body.slot] = {body.frame.velocity, body.frame.spin};
  loaded_points_[body.slot] = 0;
  loads_.set_body(body.slot, {body.mass, body.solver_mass, body.burden}, body.frame.centre.y);

  SolverDrive& drive = bodies_.drives[body.slot] = {};
  const Vec3 force = std::exchange(body.force, Vec3(0));
  const Vec3 torque = std::exchange(body.torque, Vec3(0));
  if (body.traits.kinematic) return;
  const float rolling = !body.bears_load                     ? 0
                        : body.rest.is_dithering()           ? dithering_damping
                        : body.frame.radius < rolling_radius ? rolling_damping
                                                             : 0;
  drive.velocity_gain =
      limited((force * inverse_mass - Vec3(0, static_cast<float>(settings_.gravity) * lightness, 0)) * substep_seconds,
              most_gain);
  drive.spin_gain = limited(inverse * torque * substep_seconds, most_gain);
  drive.velocity_kept = 1 / (1 + static_cast<float>(settings_.linear_damping) * substep_seconds);
  drive.spin_kept = 1 / (1 + (static_cast<float>(settings_.angular_damping) + rolling) * substep_seconds);
}

void Solver::load_node(int node, NodeWork& work) {
  work.joints.prepare(constraints_[node].joints, bodies_);
  work.plan.build(constraints_[node].links, constraints_.partition().nodes()[node]);
  const std::span plans = work.plan.batches();
  work.batches.resize(std::max(work.batches.size(), plans.size()));
  const ContactGeometry nothing;
  for (std::size_t index = 0; index < plans.size(); ++index) {
    ContactBatch& batch = work.batches[index];
    BatchSources sources;
    batch.point_count = 0;
    for (int lane = 0; lane < batch_lanes; ++lane) {
      const Touch* touch = plans[index].lanes[lane];
      sources.geometry[lane] = touch != nullptr ? &touch->geometry : &nothing;
      if (touch != nullptr) batch.point_count = std::max(batch.point_count, touch->point_count);
      for (int side = 0; side < 2; ++side) {
        const int slot = batch.slots[side][lane] = touch != nullptr ? touch->slots[side] : 0;
        sources.inertias[side][lane] = &bodies_.inertias[slot != 0 && slot != touch->unmoved_slot ? slot : 0];
      }
    }
    prepare_batch(sources, batch);
  }
}

// A leaf comes before all else that acts on its bodies, so it also moves them on from the pass before.
void Solver::run_pass(SolverPass pass, int node, NodeWork& work) {
  const Partition& partition = constraints_.partition();
  const Partition::Node& place = partition.nodes()[node];
  if (partition.is_leaf(node) && pass != SolverPass::push) {
    const std::span motions = std::span(bodies_.motions).subspan(place.first_slot, place.size());
    pass == SolverPass::warm_start ? drive_bodies(motions, &bodies_.drives[place.first_slot])
                                   : move_bodies(motions, substep_seconds);
  }
  work.joints.solve(pass, bodies_);
  solve_batches(pass, std::span(work.batches).first(work.plan.batches().size()), bodies_.motions.data(), parameters_);
}

void Solver::store_node(int node, NodeWork& work) {
  const std::span links = constraints_[node].links;
  for (const TouchLink& link : links) prefetch(link.touch->manifold, sizeof(Manifold));
  for (std::size_t index = 0; index < work.plan.batches().size(); ++index) {
    const BatchPlan::Batch& plan = work.plan.batches()[index];
    for (int lane = 0; lane < plan.size; ++lane) store_impulses(work.batches[index], lane, *plan.lanes[lane]);
  }

  // A pair's manifolds are summed first, so that two bodies jammed in each other count for nothing.
  work.supports.clear();
  for (auto link = links.begin(); link != links.end();) {
    const Touch& first = *link->touch;
    float lift = 0;
    int loaded = 0;
    for (; link != links.end() && link->touch->contact == first.contact; ++link) {
      loaded += link->touch->loaded_points;
      lift += link->touch->lift;
    }
    if (first.slots[0] != 0) loaded_points_[first.slots[0]] += loaded;
    loaded_points_[first.slots[1]] += loaded;
    if (first.unmoved_slot == 0) loads_.add(first.slots, lift, false, work.supports);
  }
  work.joints.add_loads(loads_, work.supports);
}

void Solver::store_body(Body& body) {
  SolverBody solved = bodies_.motions[body.slot];
  const auto squared = [](const Vec3& vector) { return glm::dot(vector, vector); };
  body.diverged = !(squared(solved.velocity) + squared(solved.spin) + squared(solved.moved) + squared(solved.turned) <
                    runaway_speed * runaway_speed);
  if (body.diverged) solved = {};
  body.set_motion(solved.velocity, solved.spin);
  body.advance(limited(solved.moved, max_body_speed * tick), limited(solved.turned, max_body_spin * tick));
  body.update_reach(voxel_size_);
  LoadScaling::Masses masses = loads_.next_masses(body.slot, body.frame.travel() < settled_speed * tick);
  if (body.diverged || !std::isfinite(masses.solver + masses.burden)) masses = {body.mass, body.mass, 0};
  body.solver_mass = masses.solver;
  body.burden = masses.burden;
  body.bears_load = loaded_points_[body.slot] > 0;
  body.rest.update(body.frame, footing_of(body, loaded_points_[body.slot]));
}

}  // namespace talus
