#include "physics/dynamics/contact_finder.hpp"

#include <algorithm>
#include <utility>

#include "talus/core/jobs.hpp"

namespace talus {
namespace {

constexpr float ground_slack = 0.3F;  // Metres that a body may move before its patch of terrain is chosen again.

}  // namespace

const std::vector<Contact*>& ContactFinder::find() {
  ++tick_;
  const std::vector<Body*>& awake = bodies_.awake();
  for (std::size_t next = 0; next < awake.size();) {
    pending_.clear();
    for (; next < awake.size(); ++next) {
      Body& body = *awake[next];
      update_ground(body);
      if (!body.ground.patch.collider.empty()) pending_.push_back(&body.ground.contact);
      for (const Body::Neighbour& neighbour : body.neighbours) {
        if (std::exchange(neighbour.contact->updated_tick, tick_) != tick_) pending_.push_back(neighbour.contact.get());
      }
    }
    collide_pending();
    for (const Contact* contact : pending_) {
      if (!contact->state.touching || contact->a == nullptr) continue;
      if (contact->a->asleep) bodies_.wake(*contact->a);
      if (contact->b->asleep) bodies_.wake(*contact->b);
    }
  }

  bodies_.sort_awake();
  active_.clear();
  for (Body* body : awake) {
    if (!body->ground.contact.state.manifolds.empty()) active_.push_back(&body->ground.contact);
    for (const Body::Neighbour& neighbour : body->neighbours) {
      if (neighbour.id > body->id) break;
      if (!neighbour.contact->state.manifolds.empty() && !neighbour.body->asleep)
        active_.push_back(neighbour.contact.get());
    }
  }
  return active_;
}

void ContactFinder::update_ground(Body& body) {
  Ground& ground = body.ground;
  const double voxel_size = world_.voxel_size();
  // One voxel more than a contact reaches, because contacts look at the voxel beyond a face.
  const float needed = contact_distance + body.frame.travel() + static_cast<float>(voxel_size);
  const float moved =
      distance_moved({Vec3(0), ground.body_frame.basis},
                     {Vec3(body.frame.centre - ground.body_frame.centre), body.frame.basis}, body.frame.radius);
  if (ground.revision == terrain_revision_ && moved + needed < ground.reach) return;
  ground.revision = terrain_revision_;
  ground.body_frame = body.frame;
  ground.reach = needed + ground_slack;

  chunks_.clear();

  for (const Collider::Part& part : body.shape.collider().parts()) {
    const DBox reach =
        body.bounds_of(part.shape->boxes.root().box.moved(part.origin()), voxel_size).grown(ground.reach);
    for_each_cell(chunks_of(voxels_touching(reach, voxel_size)), [&](const IVec3& chunk) { chunks_.push_back(chunk); });
  }
  std::ranges::sort(chunks_, CellOrder());
  chunks_.erase(std::unique(chunks_.begin(), chunks_.end()), chunks_.end());
  if (!terrain_.update(ground.patch, chunks_)) return;
  ground.frame.centre = DVec3(chunk_origin(ground.patch.origin)) * voxel_size;
  ground.contact.state.found_at.reset();
  if (ground.patch.collider.empty()) ground.contact.state = {};
}

void ContactFinder::collide_pending() {
  jobs_.parallel_for(pending_.size(), 64, [&](std::size_t begin, std::size_t end) {
    NarrowPhase narrow_phase(static_cast<float>(world_.voxel_size()));
    for (Contact* contact : std::span(pending_).subspan(begin, end - begin)) {
      const Body& b = *contact->b;
      narrow_phase.update(contact->state, contact->frame_a(),
                          contact->a != nullptr ? contact->a->shape.collider() : b.ground.patch.collider, b.frame,
                          b.shape.collider(), contact->a == nullptr);
    }
  });
}

}  // namespace talus
