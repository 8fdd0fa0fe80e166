#include "physics/dynamics/touch.hpp"

#include <algorithm>

#include "physics/dynamics/solver_bodies.hpp"

namespace talus {
namespace {

// A chip that is wedged in a block must work its own way out. Pushing both apart would jack the block up. One that is
// jointed cannot leave, and would pass the one-sided push on.
int slot_to_leave_unmoved(const Contact& contact) {
  constexpr float mass_ratio = 20;
  if (!contact.state.wedged || contact.a == nullptr) return 0;
  const auto [light, heavy] = std::ranges::minmax({contact.a, contact.b}, {}, &Body::mass);
  return heavy->mass > mass_ratio * light->mass && !light->traits.kinematic && light->jointed.empty() ? heavy->slot : 0;
}

}  // namespace

Touch::Touch(Contact& pair, Manifold& source)
    : contact(&pair),
      manifold(&source),
      slots{pair.a != nullptr ? pair.a->slot : 0, pair.b->slot},
      unmoved_slot(slot_to_leave_unmoved(pair)),
      point_count(source.count) {
  const BodyFrame& a = pair.frame_a();
  const BodyFrame& b = pair.b->frame;
  const Basis4 basis_b = Basis4::of(b.basis);
  const Float4 normal = geometry.normal = Basis4::of(a.basis) * source.normal;
  const Float4 b_to_a = geometry.b_to_a = widened(Vec3(a.centre - b.centre));
  geometry.friction = source.friction;
  geometry.impulses = source.impulses;

  const Float4 spin_a = widened(a.spin);
  const float closing_at_centre = dot3(widened(a.velocity) - cross3(spin_a, b_to_a) - widened(b.velocity), normal);
  const Float4 closing_per_arm = cross3(normal, spin_a - widened(b.spin));
  for (int i = 0; i < point_count; ++i) {
    const Float4 arm = basis_b * source.points[i].on_b;
    const float separation = dot3(arm - b_to_a, normal) - dot3(source.points[i].on_a, source.normal);
    geometry.points[i] = with_fourth(arm, separation);
    const float closing = closing_at_centre + dot3(closing_per_arm, arm);
    // The last substep already brakes a point that would arrive in the one after.
    const bool arrives = closing * (substeps + 1) * substep_seconds + touching_distance > separation;
    if (closing > impact_speed && arrives && source.impulses[i] == 0) {
      impact_speed = closing;
      impact_point = i;
    }
  }
}

}  // namespace talus
