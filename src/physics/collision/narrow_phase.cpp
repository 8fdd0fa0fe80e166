#include "physics/collision/narrow_phase.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

constexpr float reuse_distance = 0.005F;  // Metres that a pair may move before its manifolds are found again.
constexpr float tick = static_cast<float>(tick_seconds);

Vec3 escape_direction(const BodyFrame& a, const RelativePose& pose, bool a_is_terrain) {
  const float distance = glm::length(pose.centre);
  return a_is_terrain || distance < 1e-3F ? Vec3(0, 1, 0) * a.basis : pose.centre / distance;
}

}  // namespace

float distance_moved(const RelativePose& from, const RelativePose& to, float radius) {
  const Mat3 turn = to.basis - from.basis;
  const float turn_squared = glm::dot(turn[0], turn[0]) + glm::dot(turn[1], turn[1]) + glm::dot(turn[2], turn[2]);
  return glm::distance(from.centre, to.centre) + std::sqrt(turn_squared / 2) * radius;
}

void NarrowPhase::update(ContactState& state, const BodyFrame& a, const Collider& shape_a, const BodyFrame& b,
                         const Collider& shape_b, bool a_is_terrain) {
  const Vec3 between(b.centre - a.centre);
  const RelativePose pose{between * a.basis, glm::transpose(a.basis) * b.basis};
  const Vec3 velocity = (b.velocity - a.velocity - glm::cross(a.spin, between)) * a.basis;
  const Vec3 spin = (b.spin - a.spin) * a.basis;
  const float travel = (glm::length(velocity) + glm::length(spin) * b.radius) * tick;
  if (state.found_at && distance_moved(*state.found_at, pose, b.radius) + travel < reuse_distance) return;
  state.found_at = pose;

  // Contacts are speculative: they reach as far as the pair can close in one tick, so nothing passes through.
  find_surface_contacts({.a = shape_a,
                         .b = shape_b,
                         .rotation = RelativeRotation(pose.basis),
                         .translation = (pose.centre + a.grid_centre - pose.basis * b.grid_centre) / voxel_size_,
                         .motion = velocity * (tick / voxel_size_),
                         .margin = (contact_distance + travel) / voxel_size_,
                         .escape = escape_direction(a, pose, a_is_terrain)},
                        contacts_);
  state.touching = false;
  if (contacts_.empty()) return state.manifolds.clear();

  candidates_.clear();
  for (const SurfaceContact& contact : contacts_) {
    const Vec3 on_a = contact.on_a * voxel_size_ - a.grid_centre;
    const float separation = contact.separation * voxel_size_;
    const Vec3 arm = on_a + contact.normal * separation - pose.centre;
    const float closing = std::min(glm::dot(velocity + glm::cross(spin, arm), contact.normal), 0.0F);
    candidates_.push_back({on_a, arm * pose.basis, contact.normal, separation + closing * tick});
    state.touching |= candidates_.back().expected < touching_distance;
  }
  earlier_ = state.manifolds;
  const std::size_t max_manifolds = std::min<std::size_t>(5 + shape_b.parts().size(), 16);
  reduce_to_manifolds(candidates_, max_manifolds, state.manifolds);
  inherit_impulses(earlier_, state.manifolds);
}

}  // namespace talus
