#include "physics/collision/narrow_phase.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace talus {
namespace {

constexpr float reuse_distance = 0.005F;   // Metres that a pair may move before its manifolds are found again.
constexpr float unwedged_depth = 0.0005F;  // Metres.
constexpr float crushed_depth = 0.5F;      // Voxels.
constexpr float small_ratio = 2.5F;        // Of radii.
constexpr std::size_t full_queue = 128;    // Pairs of boxes: with their contacts, about a first-level cache.
constexpr float tick = static_cast<float>(tick_seconds);

Float4 escape_direction(const Basis4& world_to_a, const RelativePose& pose, bool a_is_terrain) {
  const float distance = length3(pose.centre);
  return a_is_terrain || distance < 1e-3F ? world_to_a.y : pose.centre / distance;
}

// A small body that is deep in a large one must not be pressed out through the bottom, where the ground usually is.
void leave_sideways(const BodyFrame& a, Float4 pivot, const Vec3& between, std::vector<SurfaceContact>& contacts) {
  const auto deepest = std::ranges::min_element(contacts, {}, &SurfaceContact::separation);
  const float depth = -deepest->separation;
  if (depth < crushed_depth || (a.basis * narrowed(deepest->normal)).y > -0.7F) return;
  const Vec3 level(between.x, 0, between.z);
  const Float4 way_out = widened((glm::length(level) > 1e-3F ? glm::normalize(level) : Vec3(1, 0, 0)) * a.basis);
  contacts = {{pivot + way_out * depth, way_out, -depth}};
}

}  // namespace

void NarrowPhase::add(ContactState& state, const Side& side_a, const Side& side_b, bool a_is_terrain) {
  const BodyFrame& a = side_a.frame;
  const BodyFrame& b = side_b.frame;
  const Basis4 to_a = Basis4::of(a.basis).transposed();
  const Float4 between = widened(Vec3(b.centre - a.centre));
  const RelativePose pose{to_a * between, to_a * Basis4::of(b.basis)};

  const Float4 spin_a = widened(a.spin);
  const Float4 velocity = to_a * (widened(b.velocity) - widened(a.velocity) - cross3(spin_a, between));
  const Float4 spin = to_a * (widened(b.spin) - spin_a);
  const float turn_angle = length3(spin) * tick;
  const float travel = length3(velocity) * tick + turn_angle * b.radius;
  if (travel < reuse_distance && distance_moved(state.found_at, pose, b.radius) + travel < reuse_distance) return;
  state.found_at = pose;

  const float per_metre = 1 / voxel_size_;
  const Float4 pivot = (pose.centre + widened(a.grid_centre)) * per_metre;
  const RelativeMotion motion{.basis = pose.basis,
                              .inverse = pose.basis.transposed(),
                              .translation = pivot - pose.basis * widened(b.grid_centre) * per_metre,
                              .pivot = pivot,
                              .shift = velocity * (tick * per_metre),
                              .turn = spin * tick,
                              .turn_angle = turn_angle,
                              .margin = contact_distance * per_metre};
  const std::size_t first = queue_.size();
  const Box4 bounds_a = Box4::of(a.bounds);
  const Box4 bounds_b = Box4::of(b.bounds);
  if (motion.may_meet(bounds_a, bounds_b)) {
    a.is_box&& b.is_box ? queue_.add(bounds_a, bounds_b, motion, {})
                        : queue_near_boxes(side_a.collider, side_b.collider, motion, near_boxes_, queue_);
  }
  if (queue_.size() == first) return state.part();
  waiting_.push_back({.state = &state,
                      .a = &a,
                      .b = &b,
                      .queued = {{a.is_box ? nullptr : &side_a.collider, b.is_box ? nullptr : &side_b.collider},
                                 first,
                                 queue_.size(),
                                 escape_direction(to_a, pose, a_is_terrain)},
                      .velocity = velocity,
                      .spin = spin,
                      .is_slow = travel < reuse_distance,
                      .a_is_terrain = a_is_terrain,
                      .max_manifolds = b.is_box ? 6 : std::min<std::size_t>(5 + side_b.collider.parts().size(), 16)});
  if (queue_.size() >= full_queue) finish();
}

void NarrowPhase::finish() {
  queue_.collide();
  for (const Waiting& pair : waiting_) make_manifolds(pair);
  waiting_.clear();
  queue_.clear();
}

void NarrowPhase::make_manifolds(const Waiting& pair) {
  ContactState& state = *pair.state;
  const BodyFrame& a = *pair.a;
  const RelativePose& pose = state.found_at;
  contacts_.clear();
  find_surface_contacts(queue_, pair.queued, contacts_);
  const bool began_so = state.manifolds.empty() && pair.is_slow;
  const bool was_wedged = std::exchange(state.wedged, false);
  state.touching = false;
  if (contacts_.empty()) return state.part();
  const Float4 grid_centre = widened(a.grid_centre);
  if (!pair.a_is_terrain && a.radius > small_ratio * pair.b->radius && (was_wedged || began_so))
    leave_sideways(a, (pose.centre + grid_centre) / voxel_size_, Vec3(pair.b->centre - a.centre), contacts_);

  candidates_.clear();
  const Float4 velocity_at_origin = pair.velocity - cross3(pair.spin, pose.centre);
  float least_separation = 0;
  for (const SurfaceContact& contact : contacts_) {
    const Float4 on_a = contact.on_a * voxel_size_ - grid_centre;
    const float separation = contact.separation * voxel_size_;
    const float closing = std::min(dot3(velocity_at_origin + cross3(pair.spin, on_a), contact.normal), 0.0F);
    candidates_.emplace_back(on_a, contact.normal, separation, separation + closing * tick);
    least_separation = std::min(least_separation, separation);
    state.touching |= candidates_.back().expected < touching_distance;
  }
  state.wedged = -least_separation > (was_wedged ? unwedged_depth
                                      : began_so ? touching_distance
                                                 : crushed_depth * voxel_size_);
  earlier_ = state.manifolds;
  reduce_to_manifolds(candidates_, pose, pair.max_manifolds, state.manifolds);
  inherit_impulses(earlier_, state.manifolds);
}

}  // namespace talus
