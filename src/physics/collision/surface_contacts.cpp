#include "physics/collision/surface_contacts.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

constexpr float negligible_lean = 0.02F;  // A component of a unit normal.
constexpr float on_face = 0.05F;          // Voxels.
constexpr float probe_inset = 0.25F;      // Voxels.
constexpr float deep = 0.75F;             // Voxels.

// Without SSE4, which the baseline lacks, floor is a call.
IVec3 floor_to_int(const Vec3& point) {
  const IVec3 truncated(point);
  return truncated - IVec3(glm::lessThan(point, Vec3(truncated)));
}

// Whether a contact at `point` of `box`, facing `normal`, leans into a face that a neighbouring voxel covers.
// `probe` is the point moved a little towards the middle of the contact: one that has sunk slightly into the floor
// beside a wall must still find the wall's face open.
bool faces_inwards(const Collider& collider, const Collider::Part& part, const Box& box, const Vec3& point,
                   const Vec3& probe, const Vec3& normal) {
  const Vec3 inner = box.half - 0.5F;
  const Vec3 inside = box.centre + glm::clamp(probe, -inner, inner);
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(normal[axis]) < negligible_lean) continue;
    const float outwards = std::copysign(1.0F, normal[axis]);
    if (point[axis] * outwards < box.half[axis] - on_face) continue;
    Vec3 beyond = inside;
    beyond[axis] = box.centre[axis] + outwards * (box.half[axis] + 0.5F);
    if (collider.solid_at(floor_to_int(beyond), part)) return true;
  }
  return false;
}

class PairSearch {
 public:
  /// A collider is null if it has no seams.
  PairSearch(const Collider* a, const Collider* b, const RelativeMotion& motion, std::vector<SurfaceContact>& contacts)
      : seamed_a_(a), seamed_b_(b), motion_(motion), contacts_(contacts) {}

  /// The parts that the next boxes are of.
  void enter(const Collider::Part& a, const Collider::Part& b) {
    part_a_ = &a;
    part_b_ = &b;
  }

  void collide(const Box& a, const Box& b) {
    Vec3 between = motion_.place(b.centre) - a.centre;
    const Vec3 shift = motion_.shift_at(between + a.centre);
    // Contacts are speculative: they reach as far as the boxes can close in one tick, so nothing passes through.
    const float margin = motion_.margin_for(b.half) + glm::length(shift);
    BoxContact contact;
    const BoxAxis axis = find_separating_axis(a.half, b.half, between, motion_.rotation);
    // Most near pairs are sliding past each other, not closing.
    if (axis.separation > motion_.margin_for(b.half) + std::max(-glm::dot(shift, axis.direction), 0.0F)) return;
    find_contact_points(a.half, b.half, between, motion_.rotation, axis, margin, contact);
    // Boxes that close corner first show each other no face until they meet, so they are looked at there.
    Vec3 ahead(0);
    if (contact.count == 0) {
      if (glm::length(shift) < deep / 2 || !advance_to_meeting(a.half, b.half, between, shift, margin, contact, ahead))
        return;
      between += ahead;
    }
    const float depth = -contact.separation + glm::dot(ahead, contact.normal);
    const std::size_t found_before = contacts_.size();
    bool on_surface = add_points(a, b, between, ahead, contact);
    if (depth <= 0) return;
    // The shortest way out may be through a seam for both boxes that share it, and then neither would hold B up.
    // An open face that is not much further does.
    for (int face = 0; face < 6 && !on_surface && depth > 2 * on_face; ++face) {
      if (!collide_on_face(a.half, b.half, between, motion_.rotation, face, 2 * depth + probe_inset, margin, contact))
        continue;
      contacts_.resize(found_before);
      on_surface = add_points(a, b, between, ahead, contact);
    }
    const Vec3 reach = motion_.rotation.absolute * b.half;
    const Vec3 overlap_centre = (glm::max(-a.half, between - reach) + glm::min(a.half, between + reach)) / 2.0F;
    note_overlap(a.centre + overlap_centre, contact.normal, depth, on_surface);
  }

  // Deep inside, boxes give no contacts or ones that pull against each other, and the two would stay locked for good.
  // So B is pushed one way, and contacts that hold it back are dropped until it is out.
  void untangle(const Vec3& escape) {
    if (deepest_ <= deep) return;
    const float agreement = glm::length(weighted_normal_);
    const bool agreed = agreement > 0.5F * surface_depth_;
    if (agreed && !buried_) return;
    const Vec3 way_out = agreed ? weighted_normal_ / agreement : escape;
    std::erase_if(contacts_, [&](const SurfaceContact& contact) { return glm::dot(contact.normal, way_out) < 0.3F; });
    contacts_.push_back({weighted_place_ / total_depth_ + way_out * deepest_, way_out, -deepest_});
  }

 private:
  // Adds the points that are on both surfaces, moved back from `ahead`. Returns whether about the deepest is one.
  bool add_points(const Box& a, const Box& b, const Vec3& between, const Vec3& ahead, const BoxContact& contact) {
    const Mat3& basis = motion_.rotation.basis;
    const float closed = -glm::dot(ahead, contact.normal);
    Vec3 middle(0);
    float least_separation = 0;
    for (int i = 0; i < contact.count; ++i) {
      middle += contact.points[i].on_a;
      least_separation = std::min(least_separation, contact.points[i].separation);
    }
    middle /= static_cast<float>(contact.count);
    const Vec3 normal_in_b = -(contact.normal * basis);
    bool holds = false;
    for (int i = 0; i < contact.count; ++i) {
      const auto& [on_a, separation] = contact.points[i];
      const Vec3 inset = glm::clamp(middle - on_a, -probe_inset, probe_inset);
      if (seamed_a_ != nullptr && faces_inwards(*seamed_a_, *part_a_, a, on_a, on_a + inset, contact.normal)) continue;
      if (seamed_b_ != nullptr) {
        const Vec3 on_b = (on_a + contact.normal * separation - between) * basis;
        if (faces_inwards(*seamed_b_, *part_b_, b, on_b, on_b + inset * basis, normal_in_b)) continue;
      }
      contacts_.push_back({a.centre + on_a - (ahead + contact.normal * closed), contact.normal, separation + closed});
      holds |= separation < least_separation + on_face;
    }
    return holds;
  }

  // Each step moves B up to the plane that separates the boxes, and a little past it.
  bool advance_to_meeting(const Vec3& half_a, const Vec3& half_b, const Vec3& between, const Vec3& shift, float margin,
                          BoxContact& contact, Vec3& ahead) const {
    float time = 0;
    for (int step = 0; step < 4 && contact.count == 0; ++step) {
      const float closing = -glm::dot(shift, contact.normal);
      if (closing <= 0 || contact.separation + on_face > closing * (1 - time)) return false;
      time += (contact.separation + on_face) / closing;
      ahead = shift * time;
      if (!collide_boxes(half_a, half_b, between + ahead, motion_.rotation, margin, contact)) return false;
    }
    return contact.count > 0;
  }

  void note_overlap(const Vec3& where, const Vec3& normal, float depth, bool on_surface) {
    deepest_ = std::max(deepest_, depth);
    total_depth_ += depth;
    weighted_place_ += where * depth;
    if (on_surface) {
      surface_depth_ += depth;
      weighted_normal_ += normal * depth;
    } else if (depth > deep) {
      buried_ = true;
    }
  }

  const Collider* seamed_a_;
  const Collider* seamed_b_;
  const Collider::Part* part_a_ = nullptr;
  const Collider::Part* part_b_ = nullptr;
  const RelativeMotion& motion_;
  std::vector<SurfaceContact>& contacts_;

  float deepest_ = 0;
  float total_depth_ = 0;
  float surface_depth_ = 0;
  Vec3 weighted_place_{0};
  Vec3 weighted_normal_{0};
  bool buried_ = false;
};

}  // namespace

void find_surface_contacts(const ColliderPair& pair, NearBoxes& scratch, std::vector<SurfaceContact>& contacts) {
  const auto if_seamed = [](const Collider& collider) { return collider.has_seams() ? &collider : nullptr; };
  PairSearch search(if_seamed(pair.a), if_seamed(pair.b), pair.motion, contacts);
  const auto may_meet = [&](const Box& a, const Box& b) { return pair.motion.may_meet(a, b); };
  search_pairs(pair.a.tree(), pair.b.tree(), may_meet, [&](const BoxTree::Node& leaf_a, const BoxTree::Node& leaf_b) {
    const Collider::Part& a = pair.a.parts()[leaf_a.item];
    const Collider::Part& b = pair.b.parts()[leaf_b.item];
    search.enter(a, b);
    if (a.shape->boxes.size() == 1 && b.shape->boxes.size() == 1) return search.collide(leaf_a.box, leaf_b.box);
    RelativeMotion between_parts = pair.motion;
    between_parts.translation = pair.motion.place(b.origin()) - a.origin();
    between_parts.pivot -= a.origin();
    scratch.find(a.shape->boxes, b.shape->boxes, leaf_b.box.moved(-b.origin()), between_parts);
    for (const auto& [box_a, box_b] : scratch.pairs) search.collide(box_a.moved(a.origin()), box_b.moved(b.origin()));
  });
  search.untangle(pair.escape);
}

void find_box_contacts(const Box& a, const Box& b, const RelativeMotion& motion,
                       std::vector<SurfaceContact>& contacts) {
  PairSearch(nullptr, nullptr, motion, contacts).collide(a, b);
}

}  // namespace talus
