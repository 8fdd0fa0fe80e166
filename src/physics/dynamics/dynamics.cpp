#include "physics/dynamics/dynamics.hpp"

#include <algorithm>

#include "physics/dynamics/islands.hpp"

namespace talus {
namespace {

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
  ++tick;
  apply_thrusts(bodies, thrusts);
  const std::span<Touch> touches = contacts.find();
  const std::span<Joint* const> awake_joints = joints.awake();
  solver.step(bodies.awake(), touches, awake_joints, settings);
  const std::span<const Solver::Outcome> outcomes = solver.outcomes();

  strikes.clear();
  find_strikes(world, touches, outcomes, strikes);
  for (const Strike& strike : strikes) events.impacts.push_back(strike.impact);

  const DBox limits = in_metres(world.limits(), world.voxel_size());
  std::vector<Body*> strayed;
  std::vector<Body*> escaped;
  for (std::size_t slot = 1; slot < outcomes.size(); ++slot) {
    Body* body = bodies.awake()[slot - 1];
    if (outcomes[slot].strayed) strayed.push_back(body);
    if (!limits.contains(outcomes[slot].centre)) escaped.push_back(body);
  }
  bodies.put_to_sleep(find_resting_islands(outcomes, touches, awake_joints));
  bodies.update_neighbours(strayed, jobs);
  for (Body* body : escaped) remove(*body);
  if (bodies.all().size() > settings.max_bodies) remove_sleepers(bodies.all().size() - settings.max_bodies, is_debris);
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
