#include "talus/sim/vehicles.hpp"

#include <algorithm>
#include <cmath>

#include "sim/driving.hpp"

namespace talus {
namespace {

constexpr std::size_t most_wheels = 32;

bool is_on_a_body(const DVec3& point) { return glm::length(point) < max_body_span * max_voxel_size; }

bool is_sound_wheel(const Wheel& wheel) {
  return wheel.radius >= 0.05F && wheel.radius <= 8 && wheel.travel >= 0.05F && wheel.travel <= 8 &&
         std::abs(wheel.steering) <= 1 && std::abs(wheel.drop) <= 8 && std::abs(wheel.rolled) < 7 &&
         is_on_a_body(wheel.mount) && is_on_a_body(DVec3(wheel.bolt));
}

bool is_sound_driving(const Driving& driving) {
  return std::abs(driving.throttle) <= 1 && std::abs(driving.steer) <= 1;
}

bool is_bolted(const World& world, VolumeId body, const Wheel& wheel) {
  return is_solid(world.voxel(body, wheel.bolt));
}

// A disc of three crossed boxes.
void drop_wheel(Simulation& simulation, const BodyState& from, const Wheel& wheel) {
  const Pose pose = simulation.world().pose_of(from.id);
  const double least = simulation.world().voxel_size() * 0.51;
  BodyOptions loose{.voxel = simulation.world().palette().plain("char").value(),
                    .pose = {pose.to_world(wheel.mount - DVec3(0, wheel.drop, 0)), pose.rotation},
                    .velocity = from.velocity,
                    .traits = {.unbreakable = true}};
  for (const DVec3& half : {DVec3(0.3, 1, 0.5), DVec3(0.3, 0.8, 0.8), DVec3(0.3, 0.5, 1)})
    loose.boxes.push_back(
        {-glm::max(half * double{wheel.radius}, least), glm::max(half * double{wheel.radius}, least)});
  std::ignore = simulation.add_body(loose);
}

}  // namespace

Quat heading_along(const DVec2& ahead) {
  // The cosine and sine of half the angle are in the proportion of these two.
  const DVec2 unit = glm::normalize(ahead);
  return unit.y < -1 + 1e-12 ? Quat(0, 0, 1, 0) : Quat(glm::normalize(DQuat(1 + unit.y, 0, unit.x, 0)));
}

Result<VehicleId> Vehicles::add(VolumeId body, std::vector<Wheel> wheels, const DVec3& seat) {
  std::optional<BodyState> state = simulation_.physics().body(body);
  if (!state) return fail("there is no body {}", body);
  if (std::ranges::contains(vehicles_, body, &Vehicle::body)) return fail("body {} has wheels already", body);
  if (wheels.empty() || wheels.size() > most_wheels) return fail("a vehicle has 1 to {} wheels", most_wheels);
  if (!std::ranges::all_of(wheels, is_sound_wheel) || !is_on_a_body(seat))
    return fail("wheels and the seat must be near the body, and a wheel's radius and travel from 0.05 to 8 m");
  for (const Wheel& wheel : wheels) {
    if (!is_bolted(simulation_.world(), body, wheel)) return fail("a wheel's bolt must be a solid voxel of the body");
  }
  vehicles_.push_back({vehicles_.size() + 1, body, std::move(wheels), seat});
  state->traits.tag = first_tag + vehicles_.size();
  TALUS_ASSERT(simulation_.physics().set_traits(body, state->traits));
  return vehicles_.size();
}

Result<const Vehicle*> Vehicles::find(VehicleId id) const {
  if (id == 0 || id > vehicles_.size() || !simulation_.world().volumes().contains(vehicles_[id - 1].body))
    return fail("there is no vehicle {}", id);
  return &vehicles_[id - 1];
}

Result<> Vehicles::drive(VehicleId id, const Driving& driving) {
  TALUS_TRY(find(id));
  if (!is_sound_driving(driving)) return fail("the throttle and the steering are from -1 to 1");
  vehicles_[id - 1].driving = driving;
  return {};
}

Result<> Vehicles::set_upright(VehicleId id) {
  TALUS_TRY(find(id));
  Physics& physics = simulation_.physics();
  const BodyState body = physics.body(vehicles_[id - 1].body).value();
  const Volume& volume = simulation_.world().volumes().at(body.id);
  const DMat3 axes = volume.pose.basis();
  const DVec3 ahead = std::abs(axes[2].y) < 0.99 ? axes[2] : axes[1];
  const DVec3 lift(0, volume.bounds.size().y * simulation_.world().voxel_size(), 0);
  TALUS_TRY(physics.set_pose(body.id, body.position + lift, heading_along({ahead.x, ahead.z})));
  return physics.set_motion(body.id, Vec3(0), Vec3(0));
}

Result<> Vehicles::board(VehicleId id) {
  TALUS_TRY(find(id));
  alight();
  boarded_ = id;
  const Vehicle& vehicle = vehicles_[id - 1];
  std::ignore = simulation_.player().ride(simulation_.world().pose_of(vehicle.body).to_world(vehicle.seat));
  return {};
}

void Vehicles::alight() {
  const Result<const Vehicle*> left = find(boarded_);
  if (boarded_ == 0) return;
  vehicles_[std::exchange(boarded_, 0) - 1].driving = {};
  Player& player = simulation_.player();
  if (!player.state()) return;
  DVec3 feet = player.state()->position;
  if (left) {
    const Volume& volume = simulation_.world().volumes().at((*left)->body);
    const double door = volume.bounds.max.x * simulation_.world().voxel_size() + player_width;
    feet = volume.pose.to_world({door, (*left)->seat.y, (*left)->seat.z});
  }
  player.fly(false);
  std::ignore = player.place(feet);
}

void Vehicles::check_bolts(Vehicle& vehicle) {
  for (Wheel& wheel : vehicle.wheels) {
    const bool was_attached = std::exchange(wheel.attached, is_bolted(simulation_.world(), vehicle.body, wheel));
    if (was_attached && !wheel.attached)
      drop_wheel(simulation_, simulation_.physics().body(vehicle.body).value(), wheel);
  }
}

void Vehicles::step() {
  for (Vehicle& vehicle : vehicles_) {
    if (!find(vehicle.id)) continue;
    check_bolts(vehicle);
    ram_walls(simulation_, vehicle);
    if (find(vehicle.id)) roll_wheels(simulation_, vehicle);
  }
  if (boarded_ == 0) return;
  const Result<const Vehicle*> ridden = find(boarded_);
  if (!ridden) return alight();
  std::ignore = simulation_.player().ride(simulation_.world().pose_of((*ridden)->body).to_world((*ridden)->seat));
}

// A body that undo or redo brings back has a new id, and its old tag.
void Vehicles::notice(std::span<const Change> changes) {
  if (vehicles_.empty()) return;
  for (const Change& change : changes) {
    if (change.volume == terrain_id || !change.before->empty()) continue;
    const std::optional<BodyState> body = simulation_.physics().body(change.volume);
    const std::uint64_t index = body ? body->traits.tag - first_tag - 1 : vehicles_.size();
    if (index >= vehicles_.size() || find(index + 1)) continue;
    const auto fits = [&](const Wheel& wheel) { return is_bolted(simulation_.world(), change.volume, wheel); };
    if (std::ranges::any_of(vehicles_[index].wheels, fits)) vehicles_[index].body = change.volume;
  }
}

void Vehicles::visit(StateVisitor& visitor) {
  if (visitor.blank()) vehicles_.clear();
  if (visitor.blank()) boarded_ = 0;
  visitor(boarded_);
  visitor.length(vehicles_);
  for (Vehicle& vehicle : vehicles_) {
    vehicle.id = &vehicle - vehicles_.data() + 1;
    Driving& driving = vehicle.driving;
    visitor(vehicle.body, vehicle.seat, driving.throttle, driving.steer, driving.brake, vehicle.lock);
    visitor.length(vehicle.wheels);
    for (Wheel& wheel : vehicle.wheels) {
      visitor(wheel.mount, wheel.bolt, wheel.radius, wheel.travel, wheel.steering, wheel.drop, wheel.rolled,
              wheel.attached, wheel.touching);
    }
    visitor.expect(is_sound_driving(driving) && is_on_a_body(vehicle.seat) && std::abs(vehicle.lock) <= 1 &&
                       std::ranges::all_of(vehicle.wheels, is_sound_wheel),
                   "a vehicle's wheels or controls");
  }
  visitor.expect(boarded_ <= vehicles_.size(), "the vehicle that the player is in");
}

}  // namespace talus
