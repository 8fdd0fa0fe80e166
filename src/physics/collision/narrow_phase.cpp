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
constexpr float tick = static_cast<float>(tick_seconds);

Vec3 escape_direction(const BodyFrame& a, const RelativePose& pose, bool a_is_terrain) {
  const float distance = glm::length(pose.centre);
  return a_is_terrain || distance < 1e-3F ? Vec3(0, 1, 0) * a.basis : pose.centre / distance;
}

// A small body that is deep in a large one must not be pressed out through the bottom, where the ground usually is.
void leave_sideways(const BodyFrame& a, const RelativeMotion& motion, const Vec3& between,
                    std::vector<SurfaceContact>& contacts) {
  const auto deepest = std::ranges::min_element(contacts, {}, &SurfaceContact::separation);
  const float depth = -deepest->separation;
  if (depth < crushed_depth || (a.basis * deepest->normal).y > -0.7F) return;
  const Vec3 level(between.x, 0, between.z);
  const Vec3 way_out = (glm::length(level) > 1e-3F ? glm::normalize(level) : Vec3(1, 0, 0)) * a.basis;
  contacts = {{motion.pivot + way_out * depth, way_out, -depth}};
}

}  // namespace

float distance_moved(const RelativePose& from, const RelativePose& to, float radius) {
  const Mat3 turn = to.basis - from.basis;
  const float turn_squared = glm::dot(turn[0], turn[0]) + glm::dot(turn[1], turn[1]) + glm::dot(turn[2], turn[2]);
  return glm::distance(from.centre, to.centre) + std::sqrt(turn_squared / 2) * radius;
}

void NarrowPhase::update(ContactState& state, const Side& side_a, const Side& side_b, bool a_is_terrain) {
  const BodyFrame& a = side_a.frame;
  const BodyFrame& b = side_b.frame;
  const Vec3 between(b.centre - a.centre);
  const RelativePose pose{between * a.basis, glm::transpose(a.basis) * b.basis};
  const Vec3 velocity = (b.velocity - a.velocity - glm::cross(a.spin, between)) * a.basis;
  const Vec3 spin = (b.spin - a.spin) * a.basis;
  const float turn_angle = glm::length(spin) * tick;
  const float travel = glm::length(velocity) * tick + turn_angle * b.radius;
  if (travel < reuse_distance && distance_moved(state.found_at, pose, b.radius) + travel < reuse_distance) return;
  state.found_at = pose;

  const float per_metre = 1 / voxel_size_;
  const Vec3 pivot = (pose.centre + a.grid_centre) * per_metre;
  const RelativeMotion motion{.rotation = RelativeRotation(pose.basis),
                              .translation = pivot - pose.basis * b.grid_centre * per_metre,
                              .pivot = pivot,
                              .shift = velocity * (tick * per_metre),
                              .turn = spin * tick,
                              .turn_angle = turn_angle,
                              .margin = contact_distance * per_metre};
  contacts_.clear();
  if (!a.is_box || !b.is_box) {
    find_surface_contacts({side_a.collider, side_b.collider, motion, escape_direction(a, pose, a_is_terrain)},
                          near_boxes_, contacts_);
  } else if (motion.may_meet(a.bounds, b.bounds)) {
    find_box_contacts(a.bounds, b.bounds, motion, contacts_);
  }
  const bool is_new = state.manifolds.empty();
  const bool was_wedged = std::exchange(state.wedged, false);
  state.touching = false;
  if (contacts_.empty()) return state.manifolds.clear();
  if (!a_is_terrain && a.radius > small_ratio * b.radius && (was_wedged || (is_new && travel < reuse_distance))) {
    leave_sideways(a, motion, between, contacts_);
  }
  const float wedging_depth = was_wedged                          ? unwedged_depth
                              : is_new && travel < reuse_distance ? touching_distance
                                                                  : crushed_depth * voxel_size_;

  candidates_.clear();
  for (const SurfaceContact& contact : contacts_) {
    const Vec3 on_a = contact.on_a * voxel_size_ - a.grid_centre;
    const float separation = contact.separation * voxel_size_;
    const Vec3 arm = on_a + contact.normal * separation - pose.centre;
    const float closing = std::min(glm::dot(velocity + glm::cross(spin, arm), contact.normal), 0.0F);
    candidates_.push_back({on_a, arm * pose.basis, contact.normal, separation + closing * tick});
    state.wedged |= separation < -wedging_depth;
    state.touching |= candidates_.back().expected < touching_distance;
  }
  earlier_ = state.manifolds;
  const std::size_t max_manifolds = std::min<std::size_t>(5 + side_b.collider.parts().size(), 16);
  reduce_to_manifolds(candidates_, max_manifolds, state.manifolds);
  inherit_impulses(earlier_, state.manifolds);
}

}  // namespace talus
