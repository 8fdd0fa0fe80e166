#include "physics/collision/surface_contacts.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace talus {
namespace {

constexpr float negligible_lean = 0.02F;  // A component of a unit normal.
constexpr float probe_inset = 0.25F;      // Voxels.
constexpr float slight = 0.005F;          // Voxels.
constexpr float deep = 0.75F;             // Voxels.

// The points of a contact as one of its boxes sees them, from its centre.
class PointsOnBox {
 public:
  PointsOnBox(const Collider& collider, const Collider::Part& part, const Box4& box, std::span<const Float4> points)
      : collider_(collider), part_(part), box_(box), points_(points) {
    // Voxels are looked up a little towards the middle of the contact: a point that has sunk slightly into the floor
    // beside a wall must still find the wall's face open.
    Float4 middle{};
    for (const Float4 point : points) middle += point;
    middle /= static_cast<float>(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Float4 probe = points[i] + clamp4(middle - points[i], all_four(probe_inset));
      voxels_[i] = __builtin_convertvector(box.centre + clamp4(probe, box.half - 0.5F), Int4);
    }
  }

  // Bit i is set if point i leans into a face that a neighbouring voxel covers.
  unsigned covered(Float4 normal) const {
    return covered_along<0>(normal[0]) | covered_along<1>(normal[1]) | covered_along<2>(normal[2]);
  }

 private:
  template <int Axis>
  unsigned covered_along(float lean) const {
    if (std::abs(lean) < negligible_lean) return 0;
    const float outwards = std::copysign(1.0F, lean);
    const int layer = static_cast<int>(box_.centre[Axis] + outwards * (box_.half[Axis] + 0.5F) + 1) - 1;
    const Mask* solid = &part_.shape->solid;
    if ((layer >> chunk_shift) != 0) {
      IVec3 chunk = part_.position;
      chunk[Axis] += layer >> chunk_shift;
      solid = &collider_.solid_of(chunk);
      if (solid == &Mask::none()) return 0;
    }
    unsigned found = 0;
    for (std::size_t i = 0; i < points_.size(); ++i) {
      const auto beyond = [&](int axis) { return axis == Axis ? layer & (chunk_edge - 1) : voxels_[i][axis]; };
      const unsigned at_face = points_[i][Axis] * outwards >= box_.half[Axis] - on_face ? 1U : 0U;
      found |= (solid->rows[row_index(beyond(1), beyond(2))] >> beyond(0) & at_face) << i;
    }
    return found;
  }

  const Collider& collider_;
  const Collider::Part& part_;
  Box4 box_;
  std::span<const Float4> points_;
  std::array<Int4, 12> voxels_;
};

class SurfaceFilter {
 public:
  SurfaceFilter(const std::array<const Collider*, 2>& seamed, std::vector<SurfaceContact>& contacts)
      : seamed_(seamed), contacts_(contacts) {}

  void add(const BoxPair& pair, const BoxQueue::Source& source, const BoxContact& contact) {
    const float depth = -contact.separation() + source.time * dot3(pair.shift, contact.axis);
    const std::size_t found_before = contacts_.size();
    bool on_surface = add_points(pair, source, contact);
    if (depth <= 0) return;
    Float4 normal = contact.normal();
    // The shortest way out may be through a seam for both boxes that share it, and then neither would hold B up.
    // An open face that is not much further does.
    if (!on_surface && depth > slight) {
      for (const BoxContact& across : collide_on_each_face(pair)) {
        if (on_surface || across.count == 0 || across.separation() < -(2 * depth + probe_inset)) continue;
        contacts_.resize(found_before);
        on_surface = add_points(pair, source, across);
        normal = across.normal();
      }
    }
    const Float4 reach = pair.axes_b.absolute() * pair.half_b;
    const Float4 overlap_centre =
        (max4(-pair.half_a, pair.between - reach) + min4(pair.half_a, pair.between + reach)) * 0.5F;
    note_overlap(centre_of_a(source) + overlap_centre, normal, depth, on_surface);
  }

  // Deep inside, boxes give no contacts or ones that pull against each other, and the two would stay locked for good.
  // So B is pushed one way, and contacts that hold it back are dropped until it is out.
  void untangle(Float4 escape) {
    if (deepest_ <= deep) return;
    const float agreement = length3(weighted_normal_);
    const bool agreed = agreement > 0.5F * surface_depth_;
    if (agreed && !buried_) return;
    const Float4 way_out = agreed ? weighted_normal_ / agreement : escape;
    std::erase_if(contacts_, [&](const SurfaceContact& contact) { return dot3(contact.normal, way_out) < 0.3F; });
    contacts_.push_back({weighted_place_ / total_depth_ + way_out * deepest_, way_out, -deepest_});
  }

 private:
  static Float4 centre_of_a(const BoxQueue::Source& source) {
    return source.parts[0] != nullptr ? source.centres[0] + widened(source.parts[0]->origin()) : source.centres[0];
  }

  static std::array<BoxContact, 6> collide_on_each_face(const BoxPair& pair) {
    std::array<BoxPair, 6> pairs;
    pairs.fill(pair);
    for (int face = 0; face < 6; ++face) pairs[face].face = static_cast<float>(face);
    std::array<BoxContact, 6> contacts;
    collide_boxes(pairs, contacts.data());
    return contacts;
  }

  unsigned covered_points(const BoxPair& pair, const BoxQueue::Source& source, const BoxContact& contact) const {
    unsigned covered = 0;
    if (seamed_[0] != nullptr) {
      const std::span points = std::span(contact.points).first(contact.count);
      covered =
          PointsOnBox(*seamed_[0], *source.parts[0], {source.centres[0], pair.half_a}, points).covered(contact.axis);
    }
    if (seamed_[1] == nullptr || covered + 1 == 1U << contact.count) return covered;
    const Basis4 to_b = pair.axes_b.transposed();
    std::array<Float4, 12> on_b;
    for (int i = 0; i < contact.count; ++i)
      on_b[i] = to_b * (contact.points[i] + contact.axis * spread_lane<3>(contact.points[i]) - pair.between);
    const std::span points = std::span(on_b).first(contact.count);
    return covered | PointsOnBox(*seamed_[1], *source.parts[1], {source.centres[1], pair.half_b}, points)
                         .covered(-(to_b * contact.axis));
  }

  // Adds the points that are on both surfaces, moved back to the present. Returns whether about the deepest is one.
  bool add_points(const BoxPair& pair, const BoxQueue::Source& source, const BoxContact& contact) {
    unsigned open = ((1U << contact.count) - 1) & ~covered_points(pair, source, contact);
    if (open == 0) return false;
    const Float4 normal = contact.normal();
    const Float4 ahead = pair.shift * source.time;
    const float closed = -dot3(ahead, normal);
    const Float4 origin = centre_of_a(source) - (ahead + normal * closed);
    float least = 0;
    for (int i = 0; i < contact.count; ++i) least = std::min(least, contact.points[i][3]);
    bool holds = false;
    for (; open != 0; open &= open - 1) {
      const Float4 point = contact.points[std::countr_zero(open)];
      contacts_.emplace_back(with_fourth(origin + point, 0), normal, point[3] + closed);
      holds |= point[3] < least + on_face;
    }
    return holds;
  }

  void note_overlap(Float4 where, Float4 normal, float depth, bool on_surface) {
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

  std::array<const Collider*, 2> seamed_;
  std::vector<SurfaceContact>& contacts_;

  float deepest_ = 0;
  float total_depth_ = 0;
  float surface_depth_ = 0;
  Float4 weighted_place_{};
  Float4 weighted_normal_{};
  bool buried_ = false;
};

}  // namespace

void queue_near_boxes(const Collider& a, const Collider& b, const RelativeMotion& motion, NearBoxes& scratch,
                      BoxQueue& queue) {
  const auto queue_parts = [&](const BoxTree::Node& leaf_a, const BoxTree::Node& leaf_b) {
    const Collider::Part& part_a = a.parts()[leaf_a.item];
    const Collider::Part& part_b = b.parts()[leaf_b.item];
    const BoxList& boxes_a = part_a.shape->boxes;
    const BoxList& boxes_b = part_b.shape->boxes;
    RelativeMotion between_parts = motion;
    between_parts.translation = motion.place(widened(part_b.origin())) - widened(part_a.origin());
    between_parts.pivot -= widened(part_a.origin());
    const auto add = [&](int in_a, int in_b) {
      queue.add(Box4::of(boxes_a[in_a]), Box4::of(boxes_b[in_b]), between_parts, {&part_a, &part_b});
    };
    if (boxes_a.size() == 1 && boxes_b.size() == 1) return add(0, 0);
    scratch.find(boxes_a, boxes_b, Box4::of(leaf_b.box.moved(-part_b.origin())), between_parts);
    for (const auto& [in_a, in_b] : scratch.pairs) add(in_a, in_b);
  };
  if (a.tree().root().is_leaf() && b.tree().root().is_leaf()) return queue_parts(a.tree().root(), b.tree().root());
  const auto may_meet = [&](const Box& in_a, const Box& in_b) {
    return motion.may_meet(Box4::of(in_a), Box4::of(in_b));
  };
  search_pairs(a.tree(), b.tree(), may_meet, queue_parts);
}

void find_surface_contacts(const BoxQueue& queue, const QueuedColliders& colliders,
                           std::vector<SurfaceContact>& contacts) {
  SurfaceFilter filter(colliders.seamed, contacts);
  for (std::size_t index = colliders.first; index < colliders.end; ++index) {
    if (queue.contact(index).count > 0) filter.add(queue.pair(index), queue.source(index), queue.contact(index));
  }
  filter.untangle(colliders.escape);
}

}  // namespace talus
