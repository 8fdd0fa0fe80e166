#include "physics/collision/surface_contacts.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

constexpr float negligible_lean = 0.02F;  // A component of a unit normal.
constexpr float on_face = 0.05F;          // Voxels.
constexpr float probe_inset = 0.25F;      // Voxels.
constexpr float deep = 0.75F;             // Voxels.

// Whether a contact at `point` of `box`, facing `normal`, leans into a face that a neighbouring voxel covers.
// `probe` is the point moved a little towards the middle of the contact: one that has sunk slightly into the floor
// beside a wall must still find the wall's face open.
bool faces_inwards(const Collider& collider, const Box& box, const Vec3& point, const Vec3& probe, const Vec3& normal) {
  const Vec3 inner = box.half - 0.5F;
  const Vec3 inside = box.centre + glm::clamp(probe, -inner, inner);
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(normal[axis]) < negligible_lean) continue;
    const float outwards = std::copysign(1.0F, normal[axis]);
    if (point[axis] * outwards < box.half[axis] - on_face) continue;
    Vec3 beyond = inside;
    beyond[axis] = box.centre[axis] + outwards * (box.half[axis] + 0.5F);
    if (collider.solid_at(IVec3(glm::floor(beyond)))) return true;
  }
  return false;
}

class PairSearch {
 public:
  PairSearch(const ColliderPair& pair, std::vector<SurfaceContact>& contacts)
      : pair_(pair), contacts_(contacts), seams_in_a_(pair.a.has_seams()), seams_in_b_(pair.b.has_seams()) {}

  void find() {
    search_pairs(pair_.a.tree(), pair_.b.tree(), near_test(pair_.translation),
                 [&](const BoxTree::Node& a, const BoxTree::Node& b) {
                   collide_parts(pair_.a.parts()[a.item], a.box, pair_.b.parts()[b.item], b.box);
                 });
    if (deepest_ > deep && (seams_in_a_ || seams_in_b_)) untangle();
  }

 private:
  struct NearTest {
    const RelativeRotation& rotation;
    Vec3 translation;
    float margin;

    bool operator()(const Box& a, const Box& b) const {
      return rotation.faces_near(a.half, b.half, rotation.basis * b.centre + translation - a.centre, margin);
    }
  };

  NearTest near_test(const Vec3& translation) const { return {pair_.rotation, translation, pair_.margin}; }

  void collide_parts(const Collider::Part& a, const Box& bounds_a, const Collider::Part& b, const Box& bounds_b) {
    const BoxTree& boxes_a = a.shape->boxes;
    const BoxTree& boxes_b = b.shape->boxes;
    if (boxes_a.root().is_leaf() && boxes_b.root().is_leaf()) return collide(bounds_a, bounds_b);
    search_pairs(boxes_a, boxes_b, near_test(pair_.rotation.basis * b.origin() + pair_.translation - a.origin()),
                 [&](const BoxTree::Node& in_a, const BoxTree::Node& in_b) {
                   collide(in_a.box.moved(a.origin()), in_b.box.moved(b.origin()));
                 });
  }

  void collide(const Box& a, const Box& b) {
    const Mat3& basis = pair_.rotation.basis;
    Vec3 between = basis * b.centre + pair_.translation - a.centre;
    BoxContact contact;
    if (!collide_boxes(a.half, b.half, between, pair_.rotation, pair_.margin, contact)) return;
    // Boxes that close corner first show each other no face until they meet, so they are looked at there.
    Vec3 ahead(0);
    if (contact.count == 0) {
      if (!fast_ || !advance_to_meeting(a.half, b.half, between, contact, ahead)) return;
      between += ahead;
    }
    const float depth = -contact.separation + glm::dot(ahead, contact.normal);
    const std::size_t found_before = contacts_.size();
    bool on_surface = add_points(a, b, between, ahead, contact);
    if (depth <= 0) return;
    // The shortest way out may be through a seam for both boxes that share it, and then neither would hold B up.
    // An open face that is not much further does.
    for (int face = 0; face < 6 && !on_surface && depth > 2 * on_face; ++face) {
      if (!collide_on_face(a.half, b.half, between, pair_.rotation, face, 2 * depth + probe_inset, pair_.margin,
                           contact))
        continue;
      contacts_.resize(found_before);
      on_surface = add_points(a, b, between, ahead, contact);
    }
    const Vec3 reach = pair_.rotation.absolute * b.half;
    const Vec3 overlap_centre = (glm::max(-a.half, between - reach) + glm::min(a.half, between + reach)) / 2.0F;
    note_overlap(a.centre + overlap_centre, contact.normal, depth, on_surface);
  }

  // Adds the points that are on both surfaces, moved back from `ahead`. Returns whether about the deepest is one.
  bool add_points(const Box& a, const Box& b, const Vec3& between, const Vec3& ahead, const BoxContact& contact) {
    const Mat3& basis = pair_.rotation.basis;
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
      if (seams_in_a_ && faces_inwards(pair_.a, a, on_a, on_a + inset, contact.normal)) continue;
      if (seams_in_b_) {
        const Vec3 on_b = (on_a + contact.normal * separation - between) * basis;
        if (faces_inwards(pair_.b, b, on_b, on_b + inset * basis, normal_in_b)) continue;
      }
      contacts_.push_back({a.centre + on_a - (ahead + contact.normal * closed), contact.normal, separation + closed});
      holds |= separation < least_separation + on_face;
    }
    return holds;
  }

  // Each step moves B up to the plane that separates the boxes, and a little past it.
  bool advance_to_meeting(const Vec3& half_a, const Vec3& half_b, const Vec3& between, BoxContact& contact,
                          Vec3& ahead) const {
    float time = 0;
    for (int step = 0; step < 4 && contact.count == 0; ++step) {
      const float closing = -glm::dot(pair_.motion, contact.normal);
      if (closing <= 0 || contact.separation + on_face > closing * (1 - time)) return false;
      time += (contact.separation + on_face) / closing;
      ahead = pair_.motion * time;
      if (!collide_boxes(half_a, half_b, between + ahead, pair_.rotation, pair_.margin, contact)) return false;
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

  // Deep inside, boxes give no contacts or ones that pull against each other, and the two would stay locked for good.
  // So B is pushed one way, and contacts that hold it back are dropped until it is out.
  void untangle() {
    const float agreement = glm::length(weighted_normal_);
    const bool agreed = agreement > 0.5F * surface_depth_;
    if (agreed && !buried_) return;
    const Vec3 way_out = agreed ? weighted_normal_ / agreement : pair_.escape;
    std::erase_if(contacts_, [&](const SurfaceContact& contact) { return glm::dot(contact.normal, way_out) < 0.3F; });
    contacts_.push_back({weighted_place_ / total_depth_ + way_out * deepest_, way_out, -deepest_});
  }

  const ColliderPair& pair_;
  std::vector<SurfaceContact>& contacts_;
  bool seams_in_a_;
  bool seams_in_b_;
  bool fast_ = glm::length(pair_.motion) > deep / 2;

  float deepest_ = 0;
  float total_depth_ = 0;
  float surface_depth_ = 0;
  Vec3 weighted_place_{0};
  Vec3 weighted_normal_{0};
  bool buried_ = false;
};

}  // namespace

void find_surface_contacts(const ColliderPair& pair, std::vector<SurfaceContact>& contacts) {
  contacts.clear();
  if (!pair.a.empty() && !pair.b.empty()) PairSearch(pair, contacts).find();
}

}  // namespace talus
