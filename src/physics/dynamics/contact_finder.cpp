#include "physics/dynamics/contact_finder.hpp"

#include <algorithm>
#include <utility>

#include "talus/core/jobs.hpp"

namespace talus {
namespace {

constexpr float ground_slack = 0.4F;  // Metres that a body may move before its patch of terrain is chosen again.

bool within_reach(const Body& a, const Body& b) {
  const Float4 between = widened(Vec3(b.frame.centre - a.frame.centre));
  const Float4 later =
      between + (widened(b.frame.velocity) - widened(a.frame.velocity)) * static_cast<float>(tick_seconds);
  return largest_of_three(max4(widened(a.reach.min) - widened(b.reach.max) - max4(between, later),
                               widened(b.reach.min) - widened(a.reach.max) + min4(between, later))) < 0;
}

bool collide_with_each_other(const Body& a, const Body& b) {
  return (a.traits.layers & b.traits.collides_with) != 0 && (b.traits.layers & a.traits.collides_with) != 0 &&
         !(a.traits.kinematic && b.traits.kinematic) && std::ranges::find(a.passes, b.id) == a.passes.end();
}

// Looks through the nearest few bodies only.
bool are_joined_nearby(const BodySet& bodies, VolumeId from, VolumeId to) {
  constexpr std::size_t most_bodies = 24;
  std::vector<VolumeId> reached{from};
  for (std::size_t i = 0; i < std::min(reached.size(), most_bodies); ++i) {
    for (const VolumeId next : bodies.all().at(reached[i]).jointed) {
      if (next == to) return true;
      if (next != terrain_id && reached.size() < most_bodies && !std::ranges::contains(reached, next))
        reached.push_back(next);
    }
  }
  return false;
}

// A load may be tied on over the last links of its rope. Pushing the two apart would only fight the joints for ever.
bool is_held_in_overlap(const BodySet& bodies, const Contact& contact) {
  return contact.state.wedged && contact.a != nullptr && !contact.a->jointed.empty() &&
         are_joined_nearby(bodies, contact.b->id, contact.a->id);
}

void list_if_near(const Body& body, Body::Neighbour& neighbour, std::vector<Contact*>& pairs) {
  if (within_reach(body, *neighbour.body) && collide_with_each_other(body, *neighbour.body)) {
    neighbour.may_touch = true;
    prefetch(neighbour.contact, sizeof(Contact));
    pairs.push_back(neighbour.contact);
  } else if (std::exchange(neighbour.may_touch, false) && !neighbour.contact->state.manifolds.empty()) {
    neighbour.contact->state.forget();
  }
}

void update_pairs(std::span<Contact* const> pairs, NarrowPhase& narrow_phase) {
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    if (i + 2 < pairs.size()) {
      const auto& [a, b, state] = *pairs[i + 2];
      prefetch(&pairs[i + 2]->frame_a(), sizeof(BodyFrame));
      prefetch(&b->frame, sizeof(BodyFrame));
      prefetch(state.manifolds.data(), state.manifolds.size() * sizeof(Manifold));
    }
    auto& [a, b, state] = *pairs[i];
    const Collider& collider_a = a != nullptr ? a->shape.collider() : b->ground.patch.collider;
    narrow_phase.add(state, {pairs[i]->frame_a(), collider_a}, {b->frame, b->shape.collider()}, a == nullptr);
  }
  narrow_phase.finish();
}

}  // namespace

std::span<RunTouches> ContactFinder::find() {
  while (std::ssize(desks_) < jobs_.threads()) desks_.push_back({NarrowPhase(static_cast<float>(world_.voxel_size()))});
  if (!changed_chunks_.empty()) ++terrain_revision_;
  std::ranges::sort(changed_chunks_, CellOrder());
  wake_disturbed();
  bodies_.sort_awake();
  const std::span runs = bodies_.partition().runs();
  touches_.resize(std::max(touches_.size(), runs.size()));
  jobs_.parallel_for_seats(runs.size(), 1, [&](std::size_t begin, std::size_t end, int seat) {
    for (std::size_t run = begin; run < end; ++run) collide(runs[run], desks_[seat], touches_[run]);
  });
  changed_chunks_.clear();
  return std::span(touches_).first(runs.size());
}

// Those that wake are appended to the awake, and may disturb others in turn.
void ContactFinder::wake_disturbed() {
  const std::vector<Body*>& awake = bodies_.awake();
  for (std::size_t done = 0; done < awake.size() && awake.size() < bodies_.all().size();) {
    const std::span fresh = std::span(awake).subspan(std::exchange(done, awake.size()));
    jobs_.parallel_for_seats(fresh.size(), 64, [&](std::size_t begin, std::size_t end, int seat) {
      collide_with_sleepers(fresh.subspan(begin, end - begin), desks_[seat]);
    });
    for (Desk& desk : desks_) {
      for (Body* sleeper : desk.disturbed) bodies_.wake(*sleeper);
      desk.disturbed.clear();
    }
  }
}

void ContactFinder::collide_with_sleepers(std::span<Body* const> bodies, Desk& desk) const {
  desk.pairs.clear();
  for (Body* body : bodies) {
    if (!body->may_be_near_sleeper) continue;
    body->may_be_near_sleeper = false;
    for (Body::Neighbour& neighbour : body->neighbours) {
      if (!neighbour.body->asleep) continue;
      body->may_be_near_sleeper = neighbour.may_touch = true;
      list_if_near(*body, neighbour, desk.pairs);
    }
  }
  update_pairs(desk.pairs, desk.narrow_phase);
  for (const Contact* contact : desk.pairs) {
    if (contact->state.touching) desk.disturbed.push_back(contact->a->asleep ? contact->a : contact->b);
  }
}

void ContactFinder::collide(const Partition::Run& run, Desk& desk, RunTouches& found) const {
  const std::vector<Body*>& awake = bodies_.awake();
  std::vector<Contact*>& pairs = desk.pairs;
  pairs.clear();
  for (auto slot = static_cast<std::size_t>(run.first_slot); std::cmp_less(slot, run.end_slot); ++slot) {
    if (slot + 1 < awake.size()) awake[slot + 1]->prefetch_surroundings();
    if (slot < awake.size())
      prefetch(awake[slot]->neighbours.data(),
               std::min<std::size_t>(awake[slot]->neighbours.size(), 12) * sizeof(Body::Neighbour));
    list_pairs(*awake[slot - 1], pairs);
  }

  update_pairs(pairs, desk.narrow_phase);
  found.touches.clear();
  for (Contact* contact : pairs) {
    if (is_held_in_overlap(bodies_, *contact)) continue;
    for (Manifold& manifold : contact->state.manifolds) found.touches.emplace_back(*contact, manifold);
  }
  found.links.clear();
  for (Touch& touch : found.touches)
    found.links.emplace_back(&touch, touch.slots, touch.point_count, touch.contact->state.touching);
}

// A pair of awake bodies is looked after by the one with the higher id.
void ContactFinder::list_pairs(Body& body, std::vector<Contact*>& pairs) const {
  Ground& ground = body.ground;
  const bool grounded = !body.traits.kinematic && (body.traits.collides_with & terrain_layer) != 0;
  if (grounded) update_ground(body);
  if (grounded && !ground.is_empty) {
    pairs.push_back(&ground.contact);
  } else if (!ground.contact.state.manifolds.empty()) {
    ground.contact.state.forget();
  }

  for (Body::Neighbour& neighbour : body.neighbours) {
    if (neighbour.id > body.id) break;
    if (!body.may_be_near_sleeper || !neighbour.body->asleep) list_if_near(body, neighbour, pairs);
  }
}

void ContactFinder::terrain_changed(const IVec3& chunk) {
  // The list is saved, and edits with no tick between them have no limit. Two revisions outdate every patch.
  constexpr std::size_t most_listed = 256;
  if (changed_chunks_.size() >= most_listed) {
    changed_chunks_.clear();
    terrain_revision_ += 2;
  }
  changed_chunks_.push_back(chunk);
}

bool ContactFinder::is_current(const Ground& ground) const {
  if (ground.revision == terrain_revision_) return true;
  const auto has_changed = [&](const IVec3& chunk) {
    return std::ranges::binary_search(changed_chunks_, chunk, CellOrder());
  };
  return ground.revision + 1 == terrain_revision_ && !changed_chunks_.empty() &&
         std::ranges::none_of(ground.patch.chunks, has_changed);
}

void ContactFinder::update_ground(Body& body) const {
  Ground& ground = body.ground;
  const double voxel_size = world_.voxel_size();
  // One voxel more than a contact reaches, because contacts look at the voxel beyond a face.
  const float needed = contact_distance + body.frame.travel() + static_cast<float>(voxel_size);
  const float moved = body.frame.distance_from(ground.chosen_at, ground.chosen_basis);
  const bool current = is_current(ground);
  ground.revision = terrain_revision_;
  if (current && moved + needed < ground.reach) return;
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
  ground.is_empty = ground.patch.collider.empty();
  if (!ground.is_empty) ground.frame.bounds = ground.patch.collider.tree().root().box;
}

void ContactFinder::visit(StateVisitor& visitor) {
  if (visitor.loading()) terrain_.forget();
  visitor(terrain_revision_);
  visitor.list(changed_chunks_);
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
