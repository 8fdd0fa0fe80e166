#include "physics/collision/near_boxes.hpp"

#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "physics/collision/near_boxes.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

#include "physics/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {

// One moving box, in the frame of the upright boxes that it is tested against.
struct Probe {
  Vec3 centre;  // Halfway through its motion.
  Vec3 half;
  Vec3 half_way;  // Half its motion.
  float margin;
};

// Calls `visit(index)` for the boxes that no face's axis, nor with `Edges` any edges' axis, separates from the probe.
template <bool Edges, class Visit>
HWY_INLINE void for_each_near(const BoxList& boxes, const Probe& probe, const RelativeRotation& rotation,
                              const Visit& visit) {
  const Mat3& basis = rotation.basis;
  const Mat3& absolute = rotation.absolute;
  const Vec3 reach_here = absolute * probe.half + glm::abs(probe.half_way) + probe.margin;
  const Vec3 reach_there = probe.half + glm::abs(probe.half_way * basis) + probe.margin;
  std::size_t first = 0;
  for (const BoxList::Block& block : boxes.blocks()) {
    for (Slice lanes{0}; lanes.first < batch_lanes; lanes.first += width, first += width) {
      const Wide3 between = subtract(splat(probe.centre), lanes(block.centre));
      const Wide3 half = lanes(block.half);
      auto apart = any_greater(absolute_of(between), add(half, splat(reach_here)));
      if (hn::AllTrue(Tag(), apart)) continue;
      for (int axis = 0; axis < 3; ++axis) {
        const Wide reach = dot(half, splat(absolute[axis])) + splat(reach_there[axis]);
        apart = hn::Or(apart, hn::Gt(hn::Abs(dot(between, splat(basis[axis]))), reach));
      }
      for (int axis = 0; Edges && axis < 3 && !hn::AllTrue(Tag(), apart); ++axis) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        const Wide3 size = splat(absolute[axis]);
        const Wide3 reach{half.y * size.z + half.z * size.y, half.z * size.x + half.x * size.z,
                          half.x * size.y + half.y * size.x};
        const Vec3 probe_reach = absolute[last] * probe.half[next] + absolute[next] * probe.half[last] +
                                 glm::abs(glm::cross(basis[axis], probe.half_way)) + probe.margin;
        apart =
            hn::Or(apart, any_greater(absolute_of(cross(splat(basis[axis]), between)), add(reach, splat(probe_reach))));
      }
      for (std::uint64_t bits = hn::BitsFromMask(Tag(), hn::Not(apart)); bits != 0; bits &= bits - 1) {
        visit(first + std::countr_zero(bits));
      }
    }
  }
}

HWY_INLINE Probe probe_of(const Box& in_b, const RelativeMotion& motion) {
  const Vec3 centre = motion.place(in_b.centre);
  const Vec3 half_way = motion.shift_at(centre) * 0.5F;
  return {centre + half_way, in_b.half, half_way, motion.margin_for(in_b.half)};
}

// Each list is first cut down to the boxes near the other as a whole, which leaves few pairs to test.
void find_near_boxes(const BoxList& a, const BoxList& b, const Box& bounds_b, const RelativeMotion& motion,
                     NearBoxes& found) {
  found.pairs.clear();
  found.near_a.clear();
  Vec3 low(1e9F);
  Vec3 high(-1e9F);
  const Probe whole_b = probe_of(bounds_b, motion);
  for_each_near<false>(a, whole_b, motion.rotation, [&](std::size_t index) HWY_ATTR {
    const Box box = a[index];
    found.near_a.push_back(box);
    low = glm::min(low, box.centre - box.half);
    high = glm::max(high, box.centre + box.half);
  });
  if (found.near_a.size() == 0) return;

  const Mat3& basis = motion.rotation.basis;
  const Probe whole_a{((low + high) * 0.5F - whole_b.half_way - motion.translation) * basis, (high - low) * 0.5F,
                      whole_b.half_way * basis, whole_b.margin};
  for_each_near<false>(b, whole_a, RelativeRotation(glm::transpose(basis)), [&](std::size_t in_b) HWY_ATTR {
    const Box box = b[in_b];
    for_each_near<true>(found.near_a, probe_of(box, motion), motion.rotation,
                        [&](std::size_t in_a) HWY_ATTR { found.pairs.push_back({found.near_a[in_a], box}); });
  });
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(find_near_boxes);

void NearBoxes::find(const BoxList& a, const BoxList& b, const Box& bounds_b, const RelativeMotion& motion) {
  HWY_DYNAMIC_DISPATCH(find_near_boxes)(a, b, bounds_b, motion, *this);
}

}  // namespace talus
#endif
