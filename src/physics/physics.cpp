#include "talus/physics/physics.hpp"

#include <algorithm>

#include "physics/character/obstacles.hpp"
#include "physics/destruction/blast.hpp"
#include "physics/destruction/fragments.hpp"
#include "physics/dynamics/contact_finder.hpp"
#include "physics/dynamics/islands.hpp"
#include "physics/dynamics/load_scaling.hpp"
#include "physics/dynamics/solver.hpp"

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
          .asleep = body.asleep};
}

// Calls `visit` once for each contact, in the order of ids.
template <class Visit>
void for_each_contact(const BodySet& bodies, const Visit& visit) {
  for (const auto& [id, body] : bodies.all()) {
    visit(body.ground.contact);
    for (const Body::Neighbour& neighbour : body.neighbours) {
      if (neighbour.id < id) visit(*neighbour.contact);
    }
  }
}

// Removes up to `most` sleeping bodies, oldest first. They are chosen before any goes, since that wakes its neighbours.
std::size_t remove_sleepers(BodySet& bodies, std::size_t most) {
  most = std::min(most, bodies.all().size() - bodies.awake().size());
  std::vector<VolumeId> chosen;
  for (auto entry = bodies.all().begin(); chosen.size() < most; ++entry) {
    if (entry->second.asleep) chosen.push_back(entry->first);
  }
  for (const VolumeId id : chosen) bodies.remove(*bodies.find(id));
  return most;
}

}  // namespace

struct Physics::Parts {
  Parts(World& voxels, JobSystem& jobs)
      : world(voxels), terrain(voxels), bodies(voxels), contacts(voxels, bodies, terrain, jobs), solver(jobs) {}

  World& world;
  TerrainColliders terrain;
  BodySet bodies;
  ContactFinder contacts;
  Solver solver;
  TerrainPatch character_patch;  // Keeps the boxes around the last query alive for the next.
  PhysicsSettings settings;
  std::uint64_t edits = 0;
};

Physics::Physics(World& world, JobSystem& jobs) : parts_(std::make_unique<Parts>(world, jobs)) {}

Physics::~Physics() = default;

void Physics::step() {
  BodySet& bodies = parts_->bodies;
  const std::vector<Contact*>& contacts = parts_->contacts.find();
  parts_->solver.step(bodies.awake(), contacts, parts_->settings);
  scale_masses_to_loads(bodies.awake(), contacts);
  bodies.put_to_sleep(find_resting_islands(bodies.awake(), contacts));

  const DBox limits = in_metres(parts_->world.limits(), parts_->world.voxel_size());
  std::vector<Body*> escaped;
  for (Body* body : bodies.awake()) {
    if (limits.contains(body->frame.centre)) {
      bodies.update_neighbours(*body);
    } else {
      escaped.push_back(body);
    }
  }
  for (Body* body : escaped) bodies.remove(*body);
  if (body_count() > parts_->settings.max_bodies) remove_sleepers(bodies, body_count() - parts_->settings.max_bodies);
}

void Physics::notice(std::span<const Change> changes) {
  for (const Change& change : changes) {
    if (change.volume != terrain_id) continue;
    parts_->contacts.terrain_changed();
    const DBox reach = in_metres(change.voxels, parts_->world.voxel_size()).grown(contact_distance);
    for (Body* body : parts_->bodies.near(reach)) parts_->bodies.wake(*body);
  }
}

void Physics::visit(StateVisitor& visitor) const {
  const PhysicsSettings& settings = parts_->settings;
  visitor(settings.gravity, settings.friction, std::uint64_t{settings.max_bodies}, parts_->edits);
  for (const auto& [id, body] : parts_->bodies.all()) {
    visitor(id, body.frame.centre, body.rotation, body.frame.velocity, body.frame.spin, body.solver_mass, body.asleep,
            body.quiet_ticks, body.loose_bounds);
  }
  for_each_contact(parts_->bodies, [&](const Contact& contact) {
    const ContactState& state = contact.state;
    visitor(state.touching, state.found_at.value_or(RelativePose()),
            static_cast<std::uint32_t>(state.manifolds.size()));
    for (const Manifold& manifold : state.manifolds) visitor(manifold);
  });
}

const PhysicsSettings& Physics::settings() const { return parts_->settings; }

void Physics::configure(const PhysicsSettings& settings) {
  if (settings.gravity != parts_->settings.gravity || settings.friction != parts_->settings.friction) {
    for (const auto& [id, body] : parts_->bodies.all()) parts_->bodies.wake(*parts_->bodies.find(id));
  }
  parts_->settings = settings;
}

Result<VolumeId> Physics::add_body(const BodyOptions& options) {
  auto volume = build_volume(parts_->world, options);
  TALUS_TRY(volume);
  volume->cause = ++parts_->edits;
  return parts_->bodies.add(std::move(*volume), options.velocity, options.spin).id;
}

Destruction Physics::carve(const Shape& shape) {
  Demolition demolition(parts_->world, parts_->bodies, ++parts_->edits);
  demolition.remove(shape);
  return demolition.finish();
}

Destruction Physics::remove_voxel(VolumeId volume, const IVec3& cell) {
  Demolition demolition(parts_->world, parts_->bodies, ++parts_->edits);
  Mask doomed;
  doomed.set(within_chunk(cell));
  demolition.remove(volume, chunk_of(cell), doomed);
  return demolition.finish();
}

Destruction Physics::blast(const Blast& blast) {
  return detonate(parts_->world, parts_->bodies, blast, ++parts_->edits);
}

std::size_t Physics::remove_sleeping_bodies() { return remove_sleepers(parts_->bodies, body_count()); }

void Physics::apply_impulse(VolumeId body, const DVec3& point, const Vec3& impulse) {
  Body* pushed = parts_->bodies.find(body);
  if (pushed == nullptr) return;
  const BodyFrame& frame = pushed->frame;
  parts_->bodies.set_motion(
      *pushed, frame.velocity + impulse / pushed->mass,
      frame.spin + pushed->world_inverse_inertia() * glm::cross(Vec3(point - frame.centre), impulse));
}

std::size_t Physics::body_count() const { return parts_->bodies.all().size(); }

std::size_t Physics::awake_count() const { return parts_->bodies.awake().size(); }

std::optional<BodyState> Physics::body(VolumeId id) const {
  const Body* found = parts_->bodies.find(id);
  return found != nullptr ? std::optional(state_of(*found)) : std::nullopt;
}

std::vector<BodyState> Physics::bodies() const {
  std::vector<BodyState> states;
  states.reserve(body_count());
  for (const auto& [id, body] : parts_->bodies.all()) states.push_back(state_of(body));
  return states;
}

double Physics::deepest_penetration() const {
  float deepest = 0;
  for_each_contact(parts_->bodies, [&](const Contact& contact) {
    const BodyFrame& a = contact.frame_a();
    const BodyFrame& b = contact.b->frame;
    for (const Manifold& manifold : contact.state.manifolds) {
      for (const Manifold::Point& point : std::span(manifold.points).first(manifold.count)) {
        const Vec3 on_b = (Vec3(b.centre - a.centre) + b.basis * point.on_b) * a.basis;
        deepest = std::max(deepest, glm::dot(point.on_a - on_b, manifold.normal));
      }
    }
  });
  return deepest;
}

std::vector<Obstacle> Physics::obstacles(const DBox& bounds) {
  return find_obstacles(parts_->world, parts_->bodies, parts_->terrain, parts_->character_patch, bounds);
}

}  // namespace talus
