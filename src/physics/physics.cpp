#include "talus/physics/physics.hpp"

#include <algorithm>
#include <cmath>

#include "physics/character/obstacles.hpp"
#include "physics/destruction/fragments.hpp"
#include "physics/dynamics/dynamics.hpp"
#include "physics/vectors.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

BodyState state_of(const Body& body) {
  const MassProperties& mass = body.shape.mass();
  return {.id = body.id,
          .position = body.frame.centre,
          .rotation = body.rotation,
          .velocity = body.frame.velocity,
          .spin = body.frame.spin,
          .voxels = mass.voxels,
          .mass = mass.mass,
          .inertia = mass.inertia,
          .local_centre = mass.centre,
          .previous = body.previous,
          .asleep = body.asleep,
          .traits = body.traits};
}

template <class Act>
Result<> with_body(BodySet& bodies, VolumeId id, const Act& act) {
  Body* body = bodies.find(id);
  if (body == nullptr) return fail("there is no body {}", id);
  act(*body);
  return {};
}

Result<> check_vector(std::string_view what, const Vec3& vector) {
  if (glm::length(DVec3(vector)) <= largest_term) return {};
  return fail("{} must be finite and at most {:g}, not [{}, {}, {}]", what, largest_term, vector.x, vector.y, vector.z);
}

Result<> check_settings(const PhysicsSettings& settings) {
  if (!(std::abs(settings.gravity) <= 100)) return fail("gravity is within ±100 m/s², not {}", settings.gravity);
  for (const double factor : {settings.friction, settings.linear_damping, settings.angular_damping,
                              settings.fracture_sensitivity, settings.blast_power}) {
    if (!(factor >= 0 && factor <= 10))
      return fail("friction, damping, sensitivity and blast power are from 0 to 10, not {}", factor);
  }
  return {};
}

float deepest_overlap(const Contact& contact) {
  const BodyFrame& a = contact.frame_a();
  const BodyFrame& b = contact.b->frame;
  float deepest = 0;
  for (const Manifold& manifold : contact.state.manifolds) {
    for (const Manifold::Point& point : std::span(manifold.points).first(manifold.count)) {
      const Vec3 on_b = (Vec3(b.centre - a.centre) + b.basis * narrowed(point.on_b)) * a.basis;
      deepest = std::max(deepest, dot3(point.on_a - widened(on_b), manifold.normal));
    }
  }
  return deepest;
}

}  // namespace

Physics::Physics(World& world, JobSystem& jobs, Events& events)
    : dynamics_(std::make_unique<Dynamics>(world, jobs, events)) {}

Physics::~Physics() = default;

void Physics::step() { dynamics_->step(); }

void Physics::notice(std::span<const Change> changes) {
  bool terrain_changed = false;
  for (const Change& change : changes) {
    if (change.volume != terrain_id || change.before->solid() == change.after->solid()) continue;
    terrain_changed = true;
    dynamics_->contacts.terrain_changed(change.chunk);
    const DBox reach = in_metres(change.voxels, dynamics_->world.voxel_size()).grown(contact_distance);
    for (Body* body : dynamics_->bodies.near(reach)) dynamics_->bodies.wake(*body);
  }
  if (terrain_changed) dynamics_->joints.follow_voxels(terrain_id, {});
}

void Physics::visit(StateVisitor& visitor) {
  PhysicsSettings& settings = dynamics_->settings;
  visitor(settings.gravity, settings.friction, settings.linear_damping, settings.angular_damping, settings.max_bodies,
          settings.fracture, settings.fracture_sensitivity, settings.blast_power, settings.spans, settings.rubble);
  visitor(dynamics_->tick, dynamics_->edits);
  dynamics_->bodies.visit(visitor);
  dynamics_->contacts.visit(visitor.cache());
  dynamics_->joints.visit(visitor);
  visitor.list(dynamics_->thrusts);
}

const PhysicsSettings& Physics::settings() const { return dynamics_->settings; }

Result<> Physics::configure(const PhysicsSettings& settings) {
  TALUS_TRY(check_settings(settings));
  BodySet& bodies = dynamics_->bodies;
  if (settings.gravity != dynamics_->settings.gravity || settings.friction != dynamics_->settings.friction) {
    for (const auto& [id, body] : bodies.all()) bodies.wake(*bodies.find(id));
  }
  dynamics_->settings = settings;
  return {};
}

Result<VolumeId> Physics::add_body(const BodyOptions& options) {
  TALUS_TRY(check_voxel(dynamics_->world, options.voxel));
  auto volume = build_volume(dynamics_->world, options);
  TALUS_TRY(volume);
  volume->cause = ++dynamics_->edits;
  Body& body = dynamics_->bodies.add(std::move(*volume), options.velocity, options.spin);
  body.traits = options.traits;
  return body.id;
}

VolumeId Physics::add_piece(const ChunkMap& voxels) {
  return add_fragment(dynamics_->world, dynamics_->bodies, voxels, nullptr, ++dynamics_->edits).id;
}

Result<> Physics::remove_body(VolumeId id) {
  return with_body(dynamics_->bodies, id, [&](Body& body) { dynamics_->remove(body); });
}

std::size_t Physics::remove_sleeping_bodies() {
  return dynamics_->remove_sleepers(body_count(),
                                    [](const Body& body) { return body.traits.tag == 0 && !body.traits.kinematic; });
}

Result<> Physics::apply_impulse(VolumeId id, const Vec3& impulse, const std::optional<DVec3>& at) {
  TALUS_TRY(check_vector("an impulse", impulse));
  if (at) TALUS_TRY(check_body_point(*at));
  return with_body(dynamics_->bodies, id,
                   [&](Body& body) { dynamics_->bodies.apply_impulse(body, at.value_or(body.frame.centre), impulse); });
}

Result<> Physics::apply_thrust(VolumeId id, const Thrust& thrust) {
  TALUS_TRY(check_vector("a force", thrust.force));
  TALUS_TRY(check_vector("a torque", thrust.torque));
  if (thrust.at) TALUS_TRY(check_body_point(*thrust.at));
  return with_body(dynamics_->bodies, id, [&](const Body& body) {
    if (thrust.ticks <= 0) return;
    dynamics_->thrusts.push_back({id, body.volume->pose.to_local(thrust.at.value_or(body.frame.centre)), thrust.force,
                                  thrust.torque, thrust.ticks});
  });
}

Result<> Physics::bear(VolumeId id, const Vec3& force, const Vec3& torque) {
  TALUS_TRY(check_vector("a force", force));
  TALUS_TRY(check_vector("a torque", torque));
  return with_body(dynamics_->bodies, id, [&](Body& body) {
    if (body.asleep) return;
    body.force += force;
    body.torque += torque;
  });
}

Result<> Physics::wake(VolumeId id) {
  return with_body(dynamics_->bodies, id, [&](Body& body) { dynamics_->bodies.wake(body); });
}

Result<> Physics::set_motion(VolumeId id, const Vec3& velocity, const Vec3& spin) {
  TALUS_TRY(check_vector("a velocity", velocity));
  TALUS_TRY(check_vector("a spin", spin));
  return with_body(dynamics_->bodies, id, [&](Body& body) { dynamics_->bodies.set_motion(body, velocity, spin); });
}

Result<> Physics::set_pose(VolumeId id, const DVec3& position, const Quat& rotation) {
  TALUS_TRY(check_body_point(position));
  if (!std::isnormal(glm::dot(rotation, rotation))) return fail("a rotation must be a finite quaternion, and not zero");
  return with_body(dynamics_->bodies, id, [&](Body& body) {
    Pose& pose = body.volume->pose;
    pose.rotation = glm::normalize(rotation);
    pose.position = position - pose.basis() * body.shape.mass().centre;
    body.previous = pose;
    body.frame.centre = position;
    dynamics_->bodies.reshape(body);
  });
}

Result<> Physics::set_traits(VolumeId id, const BodyTraits& traits) {
  return with_body(dynamics_->bodies, id, [&](Body& body) {
    dynamics_->bodies.wake(body);
    body.traits = traits;
  });
}

Result<JointId> Physics::add_joint(const JointOptions& options) { return dynamics_->joints.add(options); }

Result<> Physics::remove_joint(JointId id) {
  return dynamics_->joints.disturb(id).transform([&](const Joint*) { dynamics_->joints.remove(id); });
}

Result<> Physics::set_motor(JointId id, const Motor& motor) {
  const auto found = dynamics_->joints.all().find(id);
  if (found != dynamics_->joints.all().end() && found->second.kind != JointKind::hinge)
    return fail("joint {} is not a hinge", id);
  TALUS_TRY(check_motor(motor));
  return dynamics_->joints.disturb(id).transform([&](Joint* joint) { joint->motor = motor; });
}

Result<> Physics::move_anchor(JointId id, const DVec3& anchor) {
  TALUS_TRY(check_body_point(anchor));
  const auto found = dynamics_->joints.all().find(id);
  if (found != dynamics_->joints.all().end() && found->second.ends[0].body != nullptr &&
      found->second.ends[1].body != nullptr) {
    return fail("joint {} has no end on the terrain", id);
  }
  return dynamics_->joints.disturb(id).transform([&](Joint* joint) {
    Joint::End& end = joint->ends[joint->ends[0].body == nullptr ? 0 : 1];
    end.anchor = anchor;
    end.has_cell = false;
  });
}

std::size_t Physics::body_count() const { return dynamics_->bodies.all().size(); }

std::size_t Physics::awake_count() const { return dynamics_->bodies.awake().size(); }

std::optional<BodyState> Physics::body(VolumeId id) const {
  const Body* found = dynamics_->bodies.find(id);
  return found != nullptr ? std::optional(state_of(*found)) : std::nullopt;
}

std::vector<BodyState> Physics::bodies() const {
  std::vector<BodyState> states;
  states.reserve(body_count());
  for (const auto& [id, body] : dynamics_->bodies.all()) states.push_back(state_of(body));
  return states;
}

std::vector<JointState> Physics::joints() const {
  std::vector<JointState> states;
  for (const auto& [id, joint] : dynamics_->joints.all()) {
    const auto& [a, b] = joint.ends;
    states.push_back({id,
                      joint.kind,
                      {a.volume(), b.volume()},
                      {a.world_anchor(), b.world_anchor()},
                      joint.kind == JointKind::hinge ? joint.angle() : 0,
                      glm::length(joint.impulses.linear) / substep_seconds});
  }
  return states;
}

std::vector<VolumeId> Physics::awake_bodies() const {
  std::vector<VolumeId> ids;
  ids.reserve(awake_count());
  for (const Body* body : dynamics_->bodies.awake()) ids.push_back(body->id);
  if (!std::ranges::is_sorted(ids)) std::ranges::sort(ids);
  return ids;
}

std::vector<VolumeId> Physics::bodies_near(const DBox& bounds) const {
  if (has_nan(bounds)) return {};
  std::vector<VolumeId> ids;
  for (const Body* body : dynamics_->bodies.near(bounds)) ids.push_back(body->id);
  return ids;
}

double Physics::deepest_penetration() const {
  float deepest = 0;
  for (const auto& [id, body] : dynamics_->bodies.all()) {
    deepest = std::max(deepest, deepest_overlap(body.ground.contact));
    for (const Body::Neighbour& neighbour : body.neighbours) {
      if (neighbour.id < id) deepest = std::max(deepest, deepest_overlap(*neighbour.contact));
    }
  }
  return deepest;
}

std::vector<Obstacle> Physics::obstacles(const DBox& bounds) {
  if (has_nan(bounds)) return {};
  return find_obstacles(dynamics_->world, dynamics_->bodies, dynamics_->terrain, dynamics_->character_patch, bounds);
}

}  // namespace talus
