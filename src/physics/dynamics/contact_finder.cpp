#include "physics/dynamics/contact_finder.hpp"

#include <algorithm>

#include "talus/core/jobs.hpp"

namespace talus {
namespace {

constexpr float ground_slack = 0.4F;  // Metres that a body may move before its patch of terrain is chosen again.
constexpr std::size_t max_batches = 128;
constexpr std::size_t least_bodies_per_batch = 16;

bool within_reach(const Body& a, const Body& b) {
  const auto tick = static_cast<float>(tick_seconds);
  const Bounds<float> now = b.reach.moved(Vec3(b.frame.centre - a.frame.centre));
  const Vec3 shift = (b.frame.velocity - a.frame.velocity) * tick;
  return min_component(glm::min(now.max + glm::max(shift, 0.0F) - a.reach.min,
                                a.reach.max - now.min - glm::min(shift, 0.0F))) > 0;
}

bool collide_with_each_other(const Body& a, const Body& b) {
  return (a.traits.layers & b.traits.collides_with) != 0 && (b.traits.layers & a.traits.collides_with) != 0 &&
         !(a.traits.kinematic && b.traits.kinematic) && std::ranges::find(a.passes, b.id) == a.passes.end();
}

// A chip that is wedged in a block must work its own way out. Pushing both apart would jack the block up.
int unmoved_slot(const Contact& contact) {
  constexpr float mass_ratio = 20;
  if (!contact.state.wedged || contact.a == nullptr) return 0;
  const auto [light, heavy] = std::ranges::minmax({contact.a, contact.b}, {}, &Body::mass);
  return heavy->mass > mass_ratio * light->mass && !light->traits.kinematic ? heavy->slot : 0;
}

}  // namespace

std::span<Touch> ContactFinder::find() {
  const std::vector<Body*>& awake = bodies_.awake();
  std::size_t batch_count = 0;
  // Waking a sleeper changes the slots and who looks after which pair, so the search then starts again.
  for (bool woke = true; woke;) {
    bodies_.sort_awake();
    const std::size_t per_batch = std::max(least_bodies_per_batch, awake.size() / max_batches + 1);
    batch_count = (awake.size() + per_batch - 1) / per_batch;
    while (batches_.size() < batch_count) batches_.push_back({NarrowPhase(static_cast<float>(world_.voxel_size()))});
    jobs_.parallel_for(batch_count, 1, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) {
        Batch& batch = batches_[index];
        batch.touches.clear();
        batch.disturbed.clear();
        for (std::size_t i = index * per_batch; i < std::min(awake.size(), (index + 1) * per_batch); ++i)
          collide(*awake[i], batch);
      }
    });
    woke = false;
    for (const Batch& batch : std::span(batches_).first(batch_count)) {
      for (Body* sleeper : batch.disturbed) bodies_.wake(*sleeper);
      woke |= !batch.disturbed.empty();
    }
  }
  touches_.clear();
  for (const Batch& batch : std::span(batches_).first(batch_count)) {
    touches_.insert(touches_.end(), batch.touches.begin(), batch.touches.end());
  }
  return touches_;
}

// A pair of awake bodies is looked after by the one with the higher id.
void ContactFinder::collide(Body& body, Batch& batch) const {
  const auto note = [&](Contact& contact, int slot_a) {
    for (Manifold& manifold : contact.state.manifolds) {
      batch.touches.push_back({&contact, &manifold, slot_a, contact.b->slot, manifold.count, contact.state.touching,
                               unmoved_slot(contact)});
    }
  };
  Ground& ground = body.ground;
  const bool grounded = !body.traits.kinematic && (body.traits.collides_with & terrain_layer) != 0;
  if (grounded) update_ground(body);
  if (grounded && !ground.patch.collider.empty()) {
    batch.narrow_phase.update(ground.contact.state, {ground.frame, ground.patch.collider},
                              {body.frame, body.shape.collider()}, true);
    note(ground.contact, 0);
  } else if (!ground.contact.state.manifolds.empty()) {
    ground.contact.state.forget();
  }

  const bool any_asleep = bodies_.awake().size() < bodies_.all().size();
  for (const auto& [id, other, contact] : body.neighbours) {
    if (id > body.id && !any_asleep) break;
    if (id > body.id && !other->asleep) continue;
    if (!within_reach(body, *other) || !collide_with_each_other(body, *other)) {
      if (!contact->state.manifolds.empty()) contact->state.forget();
      continue;
    }
    const Body& a = *contact->a;
    const Body& b = *contact->b;
    batch.narrow_phase.update(contact->state, {a.frame, a.shape.collider()}, {b.frame, b.shape.collider()}, false);
    if (!other->asleep) {
      note(*contact, a.slot);
    } else if (contact->state.touching) {
      batch.disturbed.push_back(other);
    }
  }
}

void ContactFinder::update_ground(Body& body) const {
  Ground& ground = body.ground;
  const double voxel_size = world_.voxel_size();
  // One voxel more than a contact reaches, because contacts look at the voxel beyond a face.
  const float needed = contact_distance + body.frame.travel() + static_cast<float>(voxel_size);
  const float moved = distance_moved({Vec3(0), ground.chosen_basis},
                                     {Vec3(body.frame.centre - ground.chosen_at), body.frame.basis}, body.frame.radius);
  const bool current = ground.revision == terrain_revision_;
  if (current && moved + needed < ground.reach) return;
  ground.revision = terrain_revision_;
  ground.chosen_at = body.frame.centre;
  ground.chosen_basis = body.frame.basis;
  ground.reach = needed + ground_slack;

  std::vector<IVec3> chunks;
  chunks.reserve(8);
  for (const Collider::Part& part : body.shape.collider().parts()) {
    const DBox reach = body.bounds_of(Box::around(part.bounds()), voxel_size).grown(ground.reach);
    for_each_cell(chunks_of(voxels_touching(reach, voxel_size)), [&](const IVec3& chunk) { chunks.push_back(chunk); });
  }
  std::ranges::sort(chunks, CellOrder());
  chunks.erase(std::unique(chunks.begin(), chunks.end()), chunks.end());
  if (current && chunks == ground.patch.chunks) return;
  ground.patch.chunks = std::move(chunks);
  const std::uint64_t before = ground.patch.digest;
  build_ground(ground);
  if (ground.patch.digest != before) ground.contact.state.found_at = {};
}

void ContactFinder::build_ground(Ground& ground) const {
  terrain_.update(ground.patch);
  ground.frame.centre = DVec3(chunk_origin(ground.patch.origin)) * world_.voxel_size();
}

void ContactFinder::visit(StateVisitor& visitor) {
  if (visitor.loading()) terrain_.forget();
  visitor(terrain_revision_);
  for (const auto& [id, unused] : bodies_.all()) {
    Ground& ground = bodies_.find(id)->ground;
    visitor.list(ground.patch.chunks);
    const auto in_reach = [&](const IVec3& chunk) { return chunks_of(world_.limits()).grown(1 << 12).contains(chunk); };
    if (visitor.loading() &&
        visitor.expect(std::ranges::all_of(ground.patch.chunks, in_reach), "ground is out of bounds"))
      build_ground(ground);
    // A sleeper's patch may be of terrain that has changed since. It is chosen again before it is used.
    visitor(ground.chosen_at, ground.chosen_basis, ground.reach, ground.revision, ground.patch.digest,
            ground.frame.centre);
  }
}

}  // namespace talus
