#include "physics/dynamics/body_set.hpp"

#include <algorithm>

namespace talus {
namespace {

// A broad-phase box has this much room (metres) and this many ticks of flight, so that it is seldom replaced.
constexpr double looseness = 0.05;
constexpr float ticks_ahead = 4;

auto place_among(std::vector<Body::Neighbour>& neighbours, VolumeId id) {
  return std::ranges::lower_bound(neighbours, id, {}, &Body::Neighbour::id);
}

void link(Body& body, Body& other) {
  const auto place = place_among(body.neighbours, other.id);
  if (place != body.neighbours.end() && place->id == other.id) return;
  const bool larger = std::pair(body.frame.radius, other.id) > std::pair(other.frame.radius, body.id);
  auto contact = std::make_shared<Contact>(Contact{larger ? &body : &other, larger ? &other : &body});
  body.neighbours.insert(place, {other.id, &other, contact});
  other.neighbours.insert(place_among(other.neighbours, body.id), {body.id, &body, std::move(contact)});
}

void forget(Body& body, VolumeId id) { body.neighbours.erase(place_among(body.neighbours, id)); }

}  // namespace

Body& BodySet::add(Volume volume, const Vec3& velocity, const Vec3& spin) {
  Volume& added = world_.add_volume(std::move(volume));
  Body& body = bodies_[added.id];
  body.id = added.id;
  body.volume = &added;
  body.previous = added.pose;
  body.ground.contact.b = &body;
  body.reshape(world_);
  body.set_motion(velocity, spin);
  awake_.push_back(&body);
  update_neighbours(body);
  return body;
}

void BodySet::remove(Body& body) {
  wake_touching(body);
  for (const Body::Neighbour& neighbour : body.neighbours) forget(*neighbour.body, body.id);
  if (!body.asleep) std::erase(awake_, &body);
  tree_.remove(body.leaf);
  const VolumeId id = body.id;
  bodies_.erase(id);
  world_.remove_volume(id);
}

void BodySet::set_motion(Body& body, const Vec3& velocity, const Vec3& spin) {
  wake(body);
  body.set_motion(velocity, spin);
  update_neighbours(body);
}

void BodySet::reshape(Body& body) {
  wake(body);
  body.reshape(world_);
  body.loose_bounds = {};
  update_neighbours(body);
}

Body* BodySet::find(VolumeId id) {
  const auto found = bodies_.find(id);
  return found != bodies_.end() ? &found->second : nullptr;
}

void BodySet::sort_awake() {
  if (!std::ranges::is_sorted(awake_, {}, &Body::id)) std::ranges::sort(awake_, {}, &Body::id);
  for (std::size_t slot = 0; slot < awake_.size(); ++slot) awake_[slot]->slot = static_cast<int>(slot);
}

std::vector<Body*> BodySet::near(const DBox& bounds) const {
  std::vector<Body*> found;
  tree_.search(BoundsTree::quantise(bounds), [&](Body& body) {
    if (body.bounds(world_.voxel_size()).overlaps(bounds)) found.push_back(&body);
  });
  std::ranges::sort(found, {}, &Body::id);
  return found;
}

void BodySet::wake(Body& body) {
  body.quiet_ticks = 0;
  if (!body.asleep) return;
  body.asleep = false;
  awake_.push_back(&body);
  for (std::size_t next = awake_.size() - 1; next < awake_.size(); ++next) {
    for (const Body::Neighbour& neighbour : awake_[next]->neighbours) {
      if (!neighbour.body->asleep || !neighbour.contact->state.touching) continue;
      neighbour.body->asleep = false;
      neighbour.body->quiet_ticks = 0;
      awake_.push_back(neighbour.body);
    }
  }
}

void BodySet::wake_touching(const Body& body) {
  for (const Body::Neighbour& neighbour : body.neighbours) {
    if (neighbour.contact->state.touching) wake(*neighbour.body);
  }
}

void BodySet::put_to_sleep(const std::vector<bool>& by_slot) {
  std::erase_if(awake_, [&](Body* body) {
    if (!by_slot[body->slot]) return false;
    body->asleep = true;
    body->frame.velocity = body->frame.spin = Vec3(0);
    body->previous = body->volume->pose;
    return true;
  });
}

void BodySet::update_neighbours(Body& body) {
  const auto swept = [&](const DBox& box, float ticks) {
    return box.merged(box.moved(DVec3(body.frame.velocity * ticks) * tick_seconds));
  };
  const double swing = std::min(glm::length(body.frame.spin) * tick_seconds, 1.0) * body.frame.radius;
  const DBox reach = body.bounds(world_.voxel_size()).grown(contact_distance / 2 + swing);
  if (body.loose_bounds.contains(BoundsTree::quantise(swept(reach, 1)))) return;

  if (body.leaf >= 0) tree_.remove(body.leaf);
  body.loose_bounds = BoundsTree::quantise(swept(reach, ticks_ahead).grown(looseness));
  std::erase_if(body.neighbours, [&](const Body::Neighbour& neighbour) {
    if (neighbour.body->loose_bounds.overlaps(body.loose_bounds)) return false;
    forget(*neighbour.body, body.id);
    return true;
  });
  tree_.search(body.loose_bounds, [&](Body& other) { link(body, other); });
  body.leaf = tree_.insert(body.loose_bounds, &body);
}

}  // namespace talus
