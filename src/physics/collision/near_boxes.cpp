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

// Where boxes begin and end along the three axes of A and the three of B.
constexpr int axis_count = 6;
template <class Value>
struct Extents {
  std::array<Value, axis_count> low;
  std::array<Value, axis_count> high;
};

HWY_INLINE Wide3 splat(Float4 v) { return {splat(v[0]), splat(v[1]), splat(v[2])}; }
HWY_INLINE Wide3 transform(const Basis4& m, const Wide3& v) {
  return add(add(scale(splat(m.x), v.x), scale(splat(m.y), v.y)), scale(splat(m.z), v.z));
}

HWY_INLINE void set_extents(Extents<Wide>& extents, int first, const Wide3& centre, const Wide3& reach) {
  const Wide3 low = subtract(centre, reach);
  const Wide3 high = add(centre, reach);
  extents.low[first] = low.x, extents.low[first + 1] = low.y, extents.low[first + 2] = low.z;
  extents.high[first] = high.x, extents.high[first + 1] = high.y, extents.high[first + 2] = high.z;
}

HWY_INLINE WideMask are_apart(const Extents<Wide>& boxes, const Extents<float>& other, int first, int end) {
  WideMask apart = hn::MaskFalse(Tag());
#pragma GCC unroll 6
  for (int axis = first; axis < end; ++axis) {
    apart = hn::Or(apart, hn::Or(hn::Gt(boxes.low[axis], splat(other.high[axis])),
                                 hn::Lt(boxes.high[axis], splat(other.low[axis]))));
  }
  return apart;
}

// Boxes of A, with a column for each end on each axis and one for their indices.
class Columns {
 public:
  Columns(std::vector<float>& storage, std::size_t most) : stride_(most + 2 * batch_lanes) {
    if (storage.size() < (2 * axis_count + 1) * stride_) storage.resize((2 * axis_count + 1) * stride_);
    data_ = storage.data();
  }

  std::size_t size() const { return size_; }
  int index_at(std::size_t row) const { return static_cast<int>(data_[2 * axis_count * stride_ + row]); }

  HWY_INLINE void append(WideMask kept, const Extents<Wide>& boxes, std::size_t first_index) {
    for (int axis = 0; axis < axis_count; ++axis) {
      hn::StoreU(compressed(boxes.low[axis], kept), Tag(), low(axis) + size_);
      hn::StoreU(compressed(boxes.high[axis], kept), Tag(), high(axis) + size_);
    }
    const Wide indices = hn::Iota(Tag(), static_cast<float>(first_index));
    hn::StoreU(compressed(indices, kept), Tag(), data_ + 2 * axis_count * stride_ + size_);
    size_ += count_of(Tag(), kept);
  }

  // Fills the last vector with boxes that hold nothing, and returns the extents of all.
  HWY_INLINE Extents<float> close() {
    Extents<float> all;
    for (int axis = 0; axis < axis_count; ++axis) {
      Wide least = splat(1e9F);
      Wide most = splat(-1e9F);
      hn::StoreU(least, Tag(), low(axis) + size_);
      hn::StoreU(most, Tag(), high(axis) + size_);
      for (std::size_t row = 0; row < size_; row += width) {
        least = hn::Min(least, hn::LoadU(Tag(), low(axis) + row));
        most = hn::Max(most, hn::LoadU(Tag(), high(axis) + row));
      }
      all.low[axis] = hn::ReduceMin(Tag(), least);
      all.high[axis] = hn::ReduceMax(Tag(), most);
    }
    return all;
  }

  HWY_INLINE Extents<Wide> at(std::size_t row) const {
    Extents<Wide> boxes;
#pragma GCC unroll 6
    for (int axis = 0; axis < axis_count; ++axis) {
      boxes.low[axis] = hn::LoadU(Tag(), low(axis) + row);
      boxes.high[axis] = hn::LoadU(Tag(), high(axis) + row);
    }
    return boxes;
  }

 private:
  float* low(int axis) const { return data_ + axis * stride_; }
  float* high(int axis) const { return data_ + (axis_count + axis) * stride_; }

  std::size_t stride_;
  float* data_;
  std::size_t size_ = 0;
};

// Of B's boxes throughout the tick, margin included.
HWY_INLINE Extents<Wide> swept_extents(const Wide3& own_centre, const Wide3& half, const RelativeMotion& motion) {
  const Wide3 centre = add(transform(motion.basis, own_centre), splat(motion.translation));
  const Wide3 half_way =
      scale(add(splat(motion.shift), cross(splat(motion.turn), subtract(centre, splat(motion.pivot)))), splat(0.5F));
  const Wide3 own_half_way = transform(motion.inverse, half_way);
  const Wide margin = splat(motion.margin) + splat(motion.turn_angle) * hn::Sqrt(dot(half, half));
  const Wide3 margins{margin, margin, margin};
  Extents<Wide> extents;
  set_extents(extents, 0, add(centre, half_way),
              add(add(transform(motion.basis.absolute(), half), absolute_of(half_way)), margins));
  set_extents(extents, 3, add(own_centre, own_half_way), add(add(half, absolute_of(own_half_way)), margins));
  return extents;
}

HWY_INLINE Extents<float> swept_extents(const Box4& box, const RelativeMotion& motion) {
  const Float4 centre = motion.place(box.centre);
  const Float4 half_way = motion.shift_at(centre) * 0.5F;
  const Float4 own_half_way = motion.inverse * half_way;
  const float margin = motion.margin_for(box.half);
  const std::array<Float4, 2> middles{centre + half_way, box.centre + own_half_way};
  const std::array<Float4, 2> reaches{motion.basis.absolute() * box.half + abs4(half_way) + margin,
                                      box.half + abs4(own_half_way) + margin};
  Extents<float> extents;
#pragma GCC unroll 6
  for (int axis = 0; axis < axis_count; ++axis) {
    extents.low[axis] = (middles[axis / 3] - reaches[axis / 3])[axis % 3];
    extents.high[axis] = (middles[axis / 3] + reaches[axis / 3])[axis % 3];
  }
  return extents;
}

HWY_INLINE void keep_near(const BoxList& a, const Extents<float>& whole_b, const RelativeMotion& motion,
                          Columns& kept) {
  std::size_t first = 0;
  for (const BoxList::Block& block : a.blocks()) {
    for (Slice lanes{0}; lanes.first < batch_lanes; lanes.first += width, first += width) {
      Extents<Wide> boxes;
      set_extents(boxes, 0, lanes(block.centre), lanes(block.half));
      const WideMask apart = are_apart(boxes, whole_b, 0, 3);
      if (hn::AllTrue(Tag(), apart)) continue;
      set_extents(boxes, 3, transform(motion.inverse, subtract(lanes(block.centre), splat(motion.translation))),
                  transform(motion.inverse.absolute(), lanes(block.half)));
      const WideMask near = hn::Not(hn::Or(apart, are_apart(boxes, whole_b, 3, axis_count)));
      if (!hn::AllFalse(Tag(), near)) kept.append(near, boxes, first);
    }
  }
}

// Each list is first cut down to the boxes near the other as a whole, which leaves few pairs to test.
void find_near_boxes(const BoxList& a, const BoxList& b, const Box4& bounds_b, const RelativeMotion& motion,
                     NearBoxes& found) {
  found.pairs.clear();
  Columns near_a(found.near_a, a.size());
  keep_near(a, swept_extents(bounds_b, motion), motion, near_a);
  if (near_a.size() == 0) return;
  const Extents<float> whole_a = near_a.close();

  int first = 0;
  for (const BoxList::Block& block : b.blocks()) {
    for (Slice lanes{0}; lanes.first < batch_lanes; lanes.first += width, first += width) {
      const Extents<Wide> boxes = swept_extents(lanes(block.centre), lanes(block.half), motion);
      std::uint64_t near = bits_of(Tag(), hn::Not(are_apart(boxes, whole_a, 0, axis_count)));
      if (near == 0) continue;
      const auto by_lane = std::bit_cast<Extents<std::array<float, width>>>(boxes);
      for (; near != 0; near &= near - 1) {
        const int lane = std::countr_zero(near);
        Extents<float> box;
#pragma GCC unroll 6
        for (int axis = 0; axis < axis_count; ++axis) {
          box.low[axis] = by_lane.low[axis][lane];
          box.high[axis] = by_lane.high[axis][lane];
        }
        for (std::size_t row = 0; row < near_a.size(); row += width) {
          for (auto met = bits_of(Tag(), hn::Not(are_apart(near_a.at(row), box, 0, axis_count))); met != 0;
               met &= met - 1) {
            found.pairs.push_back({near_a.index_at(row + std::countr_zero(met)), first + lane});
          }
        }
      }
    }
  }
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(find_near_boxes);

void NearBoxes::find(const BoxList& a, const BoxList& b, const Box4& bounds_b, const RelativeMotion& motion) {
  HWY_DYNAMIC_DISPATCH(find_near_boxes)(a, b, bounds_b, motion, *this);
}

}  // namespace talus
#endif
