#include "physics/dynamics/dynamics.hpp"

#include <algorithm>

#include "physics/dynamics/islands.hpp"

namespace talus {
namespace {

constexpr int ticks_at_home = 32;

void apply_thrusts(BodySet& bodies, std::vector<Dynamics::LastingThrust>& thrusts) {
  for (Dynamics::LastingThrust& thrust : thrusts) {
    Body* body = bodies.find(thrust.body);
    thrust.ticks_left = body != nullptr ? thrust.ticks_left - 1 : 0;
    if (body == nullptr) continue;
    bodies.wake(*body);
    body->force += thrust.force;
    body->torque +=
        thrust.torque + glm::cross(Vec3(body->volume->pose.to_world(thrust.at) - body->frame.centre), thrust.force);
  }
  std::erase_if(thrusts, [](const Dynamics::LastingThrust& thrust) { return thrust.ticks_left <= 0; });
}

}  // namespace

void Dynamics::step() {
  if (++tick % ticks_at_home == 0) bodies.update_homes();
  apply_thrusts(bodies, thrusts);
  const std::span<RunTouches> touches = contacts.find();
  constraints.build(touches, joints.awake());
  solver.begin(bodies.awake(), settings);
  aftermaths_.resize(std::max(aftermaths_.size(), touches.size()));
  restless_.assign(bodies.awake().size() + 1, 1);
  constraints.for_each_group([&](const ConstraintTree::Group& group, int seat) {
    solver.step(group, seat);
    group.for_each_run([&](int run) { look_over(run, touches[run].touches); });
  });

  strikes.clear();
  std::vector<Body*> strayed;
  std::vector<Body*> escaped;
  std::vector<Body*> diverged;
  for (const Aftermath& aftermath : std::span(aftermaths_).first(touches.size())) {
    strikes.insert(strikes.end(), aftermath.strikes.begin(), aftermath.strikes.end());
    strayed.insert(strayed.end(), aftermath.strayed.begin(), aftermath.strayed.end());
    escaped.insert(escaped.end(), aftermath.escaped.begin(), aftermath.escaped.end());
    diverged.insert(diverged.end(), aftermath.diverged.begin(), aftermath.diverged.end());
  }
  for (const Strike& strike : strikes) events.impacts.push_back(strike.impact);
  if (std::ranges::count(restless_, 0) > 0) bodies.put_to_sleep(find_resting_islands(constraints, restless_));
  for (Body* body : diverged) set_free(*body);
  bodies.update_neighbours(strayed, jobs);
  for (Body* body : escaped) remove(*body);
  if (bodies.all().size() > settings.max_bodies) remove_sleepers(bodies.all().size() - settings.max_bodies, is_debris);
}

void Dynamics::look_over(int run, std::span<const Touch> touches) {
  Aftermath& aftermath = aftermaths_[run];
  aftermath.strikes.clear();
  aftermath.strayed.clear();
  aftermath.escaped.clear();
  aftermath.diverged.clear();
  find_strikes(world, touches, solver.motions_before(), aftermath.strikes);
  const DBox limits = in_metres(world.limits(), world.voxel_size());
  const auto [first, end] = bodies.partition().runs()[run];
  for (int slot = first; slot < end; ++slot) {
    Body& body = *bodies.awake()[slot - 1];
    if (body.has_strayed()) aftermath.strayed.push_back(&body);
    if (!limits.contains(body.frame.centre)) aftermath.escaped.push_back(&body);
    if (body.diverged) aftermath.diverged.push_back(&body);
    restless_[slot] = body.rest.may_sleep() ? 0 : 1;
  }
}

// Joints with levers of kilometres can do this. What they and the contacts remember would do it again in the next tick.
void Dynamics::set_free(Body& body) {
  joints.break_all_of(body);
  body.ground.contact.state.forget();
  for (const Body::Neighbour& neighbour : body.neighbours) neighbour.contact->state.forget();
  bodies.wake(body);
}

void Dynamics::remove(Body& body) {
  joints.break_all_of(body);
  bodies.remove(body);
}

// They are chosen before any goes, since that wakes its neighbours.
std::size_t Dynamics::remove_sleepers(std::size_t most, bool (*may_go)(const Body&)) {
  most = std::min(most, bodies.all().size() - bodies.awake().size());
  std::vector<VolumeId> chosen;
  for (auto entry = bodies.all().begin(); entry != bodies.all().end() && chosen.size() < most; ++entry) {
    if (entry->second.asleep && may_go(entry->second)) chosen.push_back(entry->first);
  }
  for (const VolumeId id : chosen) remove(*bodies.find(id));
  return chosen.size();
}

bool is_debris(const Body& body) {
  return body.traits.tag == 0 && !body.traits.kinematic && !body.traits.unbreakable && body.jointed.empty();
}

}  // namespace talus
