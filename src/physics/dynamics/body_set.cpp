#include "physics/dynamics/body_set.hpp"

#include <algorithm>
#include <utility>

#include "talus/core/jobs.hpp"

namespace talus {
namespace {

// A broad-phase box has this much room (metres) and this many ticks of flight, so that it is seldom replaced.
constexpr double looseness = 0.06;
constexpr float ticks_ahead = 5;

template <class Neighbours>
auto place_among(Neighbours& neighbours, VolumeId id) {
  return std::ranges::lower_bound(neighbours, id, {}, &Body::Neighbour::id);
}

bool are_neighbours(const Body& body, const Body& other) {
  const auto place = place_among(body.neighbours, other.id);
  return place != body.neighbours.end() && place->id == other.id;
}

void visit_vector(Float4& vector, StateVisitor& visitor) {
  auto lanes = std::bit_cast<std::array<float, 4>>(vector);
  visitor(lanes);
  vector = std::bit_cast<Float4>(lanes);
}

void visit_state(ContactState& state, StateVisitor& visitor) {
  visitor(state.touching, state.wedged);
  auto& [centre, basis] = state.found_at;
  for (Float4* vector : {&centre, &basis.x, &basis.y, &basis.z}) visit_vector(*vector, visitor);
  visitor.length(state.manifolds);
  for (Manifold& manifold : state.manifolds) {
    visitor(manifold.count);
    for (Float4* vector : {&manifold.normal, &manifold.impulses, &manifold.friction}) visit_vector(*vector, visitor);
    for (Manifold::Point& point : manifold.points) {
      visit_vector(point.on_a, visitor);
      visit_vector(point.on_b, visitor);
    }
    visitor.expect(manifold.count >= 1 && manifold.count <= std::ssize(manifold.points),
                   "a contact's points are miscounted");
  }
}

}  // namespace

Body& BodySet::adopt(Volume& volume) {
  Body& body = bodies_[volume.id];
  body.id = volume.id;
  body.volume = &volume;
  body.previous = volume.pose;
  body.ground.contact.b = &body;
  body.reshape(world_);
  return body;
}

Body& BodySet::add(Volume volume, const Vec3& velocity, const Vec3& spin) {
  Body& body = adopt(world_.add_volume(std::move(volume)));
  body.asleep = true;
  set_motion(body, velocity, spin);
  return body;
}

void BodySet::remove(Body& body) {
  wake(body);
  for (const Body::Neighbour& neighbour : body.neighbours) unlink_other_side(body, neighbour);
  std::erase(awake_, &body);
  awake_sorted_ = false;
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

void BodySet::apply_impulse(Body& body, const DVec3& point, const Vec3& impulse) {
  const BodyFrame& frame = body.frame;
  set_motion(body, frame.velocity + impulse * body.inverse_mass(),
             frame.spin + body.world_inverse_inertia() * glm::cross(Vec3(point - frame.centre), impulse));
}

void BodySet::reshape(Body& body) {
  wake(body);
  body.reshape(world_);
  update_neighbours(body);
}

Body* BodySet::find(VolumeId id) {
  const auto found = bodies_.find(id);
  return found != bodies_.end() ? &found->second : nullptr;
}

void BodySet::sort_awake() {
  if (!std::exchange(awake_sorted_, true)) partition_.build(awake_);
}

void BodySet::update_homes() {
  for (Body* body : awake_) body->home = Partition::home_at(body->frame.centre);
  awake_sorted_ = false;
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
  body.rest.disturb();
  const auto rouse = [&](Body* sleeper) {
    if (sleeper == nullptr || !std::exchange(sleeper->asleep, false)) return;
    sleeper->rest.disturb();
    sleeper->may_be_near_sleeper = true;
    sleeper->home = Partition::home_at(sleeper->frame.centre);
    for (Body::Neighbour& neighbour : sleeper->neighbours) neighbour.may_touch = true;
    awake_.push_back(sleeper);
    awake_sorted_ = false;
  };
  std::size_t next = awake_.size();
  for (rouse(&body); next < awake_.size(); ++next) {
    const Body& woken = *awake_[next];
    for (const Body::Neighbour& neighbour : woken.neighbours) {
      if (neighbour.contact->state.touching) rouse(neighbour.body);
    }
    for (const VolumeId id : woken.jointed) rouse(find(id));
  }
}

void BodySet::put_to_sleep(const std::vector<bool>& by_slot) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < awake_.size(); ++i) {
    Body& body = *awake_[i];
    if (!by_slot[i + 1]) {
      awake_[kept++] = &body;
      continue;
    }
    body.asleep = true;
    for (const Body::Neighbour& neighbour : body.neighbours) neighbour.body->may_be_near_sleeper = true;
    body.frame.velocity = body.frame.spin = Vec3(0);
    body.previous = body.volume->pose;
    awake_sorted_ = false;
  }
  awake_.resize(kept);
}

void BodySet::update_neighbours(std::span<Body* const> strayed, JobSystem& jobs) {
  for (Body* body : strayed) loosen(*body);
  found_.resize(std::max(found_.size(), strayed.size()));
  jobs.parallel_for(strayed.size(), 16, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) find_new_neighbours(*strayed[i], found_[i]);
  });
  for (std::size_t i = 0; i < strayed.size(); ++i) relink(*strayed[i], found_[i]);
}

void BodySet::update_neighbours(Body& body) {
  body.update_reach(world_.voxel_size());
  if (!body.has_strayed()) return;
  loosen(body);
  std::vector<Body*> found;
  find_new_neighbours(body, found);
  relink(body, found);
}

void BodySet::loosen(Body& body) {
  body.loose_bounds = BoundsTree::quantise(body.swept(ticks_ahead).grown(looseness));
  if (body.leaf >= 0) tree_.remove(body.leaf);
  body.leaf = tree_.insert(body.loose_bounds, &body);
}

// The first of `found` is null if it also has neighbours to lose.
void BodySet::find_new_neighbours(const Body& body, std::vector<Body*>& found) const {
  found.clear();
  std::size_t still_near = 0;
  tree_.search(body.loose_bounds, [&](Body& other) {
    if (&other == &body) return;
    if (std::ranges::find(body.neighbours, &other, &Body::Neighbour::body) == body.neighbours.end()) {
      found.push_back(&other);
    } else {
      ++still_near;
    }
  });
  if (still_near < body.neighbours.size()) found.insert(found.begin(), nullptr);
}

void BodySet::relink(Body& body, std::span<Body* const> found) {
  for (Body* other : found) {
    if (other == nullptr) {
      std::erase_if(body.neighbours, [&](const Body::Neighbour& neighbour) {
        if (tree_.bounds(neighbour.body->leaf).overlaps(body.loose_bounds)) return false;
        unlink_other_side(body, neighbour);
        return true;
      });
    } else if (!are_neighbours(body, *other)) {
      const bool larger = std::pair(body.frame.radius, other->id) > std::pair(other->frame.radius, body.id);
      link(larger ? body : *other, larger ? *other : body);
    }
  }
}

void BodySet::link(Body& a, Body& b) {
  if (spare_contacts_.empty()) spare_contacts_.push_back(&contacts_.emplace_back());
  Contact* contact = spare_contacts_.back();
  spare_contacts_.pop_back();
  contact->a = &a;
  contact->b = &b;
  contact->state.forget();
  if (a.asleep || b.asleep) a.may_be_near_sleeper = b.may_be_near_sleeper = true;
  a.neighbours.insert(place_among(a.neighbours, b.id), {b.id, &b, contact});
  b.neighbours.insert(place_among(b.neighbours, a.id), {a.id, &a, contact});
}

void BodySet::unlink_other_side(const Body& body, const Body::Neighbour& neighbour) {
  neighbour.body->neighbours.erase(place_among(neighbour.body->neighbours, body.id));
  spare_contacts_.push_back(neighbour.contact);
}

void BodySet::visit(StateVisitor& visitor) {
  if (visitor.loading()) {
    bodies_.clear();
    awake_.clear();
    awake_sorted_ = false;
    tree_ = {};
    contacts_.clear();
    spare_contacts_.clear();
    for (const auto& [id, volume] : world_.volumes()) adopt(world_.volume(id));
  }
  std::vector<VolumeId> present;
  present.reserve(bodies_.size());
  for (const auto& [id, body] : bodies_) present.push_back(id);
  std::vector<VolumeId> ids = present;
  visitor.list(ids);
  StateVisitor& cache = visitor.cache();
  if (!visitor.expect(ids == present || cache.blank(), "its bodies are not the world's")) return;
  // A recovery goes on without the bodies that were lost.
  Body lost;
  auto next = bodies_.begin();
  for (const VolumeId id : ids) {
    while (next != bodies_.end() && next->first < id) ++next;
    Body& body = next != bodies_.end() && next->first == id ? next->second : lost;
    body.visit(visitor);
    visit_state(body.ground.contact.state, cache);
    visit_contacts(body, cache);
  }
  if (visitor.loading() && visitor.expect(true, {})) enter_loaded(!cache.blank());
}

// Without their contacts, sleepers would not wake each other, so all wake and find them again.
void BodySet::enter_loaded(bool with_contacts) {
  for (auto& [id, body] : bodies_) {
    if (with_contacts) {
      body.leaf = tree_.insert(body.loose_bounds, &body);
    } else {
      body.asleep = false;
      body.home = Partition::home_at(body.frame.centre);
      update_neighbours(body);
    }
    if (!body.asleep) awake_.push_back(&body);
  }
}

// Those with the neighbours of lower id.
void BodySet::visit_contacts(Body& body, StateVisitor& visitor) {
  auto count = static_cast<std::uint32_t>(place_among(body.neighbours, body.id) - body.neighbours.begin());
  visitor(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    VolumeId other = visitor.loading() ? 0 : body.neighbours[i].id;
    bool is_larger = !visitor.loading() && body.neighbours[i].contact->a == &body;
    visitor(other, is_larger);
    if (visitor.loading()) {
      const bool in_order = other < body.id && (i == 0 || body.neighbours.back().id < other);
      if (!visitor.expect(in_order && bodies_.contains(other), "a contact is with no body")) return;
      link(is_larger ? body : bodies_.at(other), is_larger ? bodies_.at(other) : body);
    }
    visit_state(body.neighbours[i].contact->state, visitor);
  }
}

}  // namespace talus
