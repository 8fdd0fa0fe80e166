#include <algorithm>
#include <cmath>
#include <numbers>

#include "sim/driving.hpp"

namespace talus {
namespace {

constexpr double resting_sag = 0.33;  // Of a spring's travel.
constexpr double spring_damping = 0.5;
constexpr float hub_following = 0.35F;  // In a tick. A tyre rolls over the edge of a voxel, where its ray jumps.
constexpr double tyre_grip = 1.15;
constexpr double engine_acceleration = 7.5;  // m/s², from rest.
constexpr double reversing_share = 0.4;      // Of the top speed.
constexpr double coasting_drag = 0.35;       // 1/s.
constexpr double parking_speed = 1.5;        // m/s.
constexpr double slip_removed = 0.3;         // In a tick. All wheels act at once, so more would overshoot.
constexpr double full_lock = 0.62;
constexpr double steering_rate = 0.15;  // In a tick.
// Tyres push this share of the way up to the centre of mass, or a tall vehicle would roll over in every bend.
constexpr double roll_relief = 0.75;
constexpr std::uint64_t ticks_between_looks = 8;

struct WheelContact {
  std::optional<RayHit> hit;
  double closing = 0;  // m/s at which the spring is being pressed.
};

DVec3 velocity_at(const BodyState& body, const DVec3& point) {
  return DVec3(body.velocity) + glm::cross(DVec3(body.spin), point - body.position);
}

// Along the tyre, in m/s².
double wanted_acceleration(const Driving& driving, double speed, double downhill) {
  const bool against = driving.throttle * speed < -0.5;
  if (driving.brake || against || (driving.throttle == 0 && std::abs(speed) < parking_speed))
    return -speed * slip_removed / tick_seconds - downhill;
  if (driving.throttle == 0) return -speed * coasting_drag;
  const double top = Vehicles::top_speed * (driving.throttle > 0 ? 1 : reversing_share);
  return driving.throttle * engine_acceleration * (1 - std::abs(speed) / top);
}

// Returns whether the ground under any has moved.
bool feel_ground(const Simulation& simulation, Vehicle& vehicle, const Pose& pose, std::span<WheelContact> contacts) {
  bool changed = false;
  for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
    Wheel& wheel = vehicle.wheels[i];
    std::optional<RayHit>& hit = contacts[i].hit;
    if (wheel.attached)
      hit = simulation.raycast(pose.to_world(wheel.mount), -pose.basis()[1], wheel.travel + wheel.radius);
    if (hit && hit->volume == vehicle.body) hit.reset();
    const float drop = hit ? std::max(static_cast<float>(hit->distance) - wheel.radius, 0.0F) : wheel.travel;
    changed = changed || std::abs(drop - wheel.drop) > 0.02F;
    const float rise = hub_following * (wheel.drop - drop);
    wheel.drop -= std::abs(rise) > 1e-6F ? rise : 0;
    contacts[i].closing = rise / tick_seconds;
    wheel.touching = hit.has_value();
  }
  return changed;
}

}  // namespace

void roll_wheels(Simulation& simulation, Vehicle& vehicle) {
  Physics& physics = simulation.physics();
  // A ray is tried against every body, so one that is parked looks less often.
  const bool parked = physics.body(vehicle.body).value().asleep && vehicle.driving == Driving() && vehicle.lock == 0;
  if (parked && simulation.tick() % ticks_between_looks != 0) return;
  const Pose pose = simulation.world().pose_of(vehicle.body);
  const DMat3 axes = pose.basis();
  std::vector<WheelContact> contacts(vehicle.wheels.size());
  if (feel_ground(simulation, vehicle, pose, contacts) || vehicle.driving.throttle != 0)
    std::ignore = physics.wake(vehicle.body);
  const BodyState body = physics.body(vehicle.body).value();
  const double pace = glm::dot(DVec3(body.velocity), axes[2]);
  vehicle.lock = glm::mix(vehicle.lock, vehicle.driving.steer * full_lock / (1 + pace * pace / 110), steering_rate);
  if (std::abs(vehicle.lock) < 1e-6) vehicle.lock = 0;
  if (body.asleep) return;

  const DVec3 gravity(0, -physics.settings().gravity, 0);
  const double share = body.mass / static_cast<double>(vehicle.wheels.size());
  for (std::size_t i = 0; i < vehicle.wheels.size(); ++i) {
    Wheel& wheel = vehicle.wheels[i];
    std::optional<RayHit>& hit = contacts[i].hit;
    if (!hit) continue;
    const DVec3 contact = hit->at;
    // What is light would only be shot away by a wheel's load.
    std::optional<BodyState> under = physics.body(hit->volume);
    if (under && under->mass < share && !under->traits.kinematic) under.reset();
    const DVec3 pushed_at = contact + axes[1] * (roll_relief * glm::dot(body.position - contact, axes[1]));
    const DVec3 slip = velocity_at(body, pushed_at) - (under ? velocity_at(*under, contact) : DVec3(0));

    // A spring is the same whatever the gravity, and three times as stiff past the end of its travel.
    const double rate = 9.81 / (resting_sag * wheel.travel);
    const double pressed = wheel.travel + wheel.radius - hit->distance;
    const double spring = rate * (pressed + 2 * std::max(pressed - wheel.travel, 0.0));
    const double lift = std::clamp(spring + 2 * spring_damping * std::sqrt(rate) * contacts[i].closing, 0.0, 60.0);

    const DVec3 ahead = glm::normalize(axes[2] - axes[0] * (vehicle.lock * wheel.steering));
    const DVec3 aside = glm::cross(axes[1], ahead);
    const double speed = glm::dot(slip, ahead);
    DVec3 traction = ahead * wanted_acceleration(vehicle.driving, speed, glm::dot(gravity, ahead)) -
                     aside * (glm::dot(slip, aside) * slip_removed / tick_seconds + glm::dot(gravity, aside));
    if (const double needed = glm::length(traction); needed > tyre_grip * lift) traction *= tyre_grip * lift / needed;

    const DVec3 force = (axes[1] * lift + traction) * share;
    std::ignore = physics.bear(vehicle.body, Vec3(force), Vec3(glm::cross(pushed_at - body.position, force)));
    if (under) std::ignore = physics.bear(under->id, Vec3(-force), Vec3(glm::cross(contact - under->position, -force)));
    wheel.rolled =
        static_cast<float>(std::fmod(wheel.rolled + speed * tick_seconds / wheel.radius, 2 * std::numbers::pi));
  }
}

}  // namespace talus
