// Vector arithmetic on lanes. Highway includes this once for each target, hence the guard that toggles.
#if defined(TALUS_PHYSICS_WIDE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALUS_PHYSICS_WIDE_INL
#undef TALUS_PHYSICS_WIDE_INL
#else
#define TALUS_PHYSICS_WIDE_INL
#endif

#include <hwy/highway.h>

#include "physics/lanes.hpp"
#include "talus/core/detail/lane_bits-inl.hpp"

// A lambda that takes or makes vectors is compiled for the target, and inlined so that they stay in registers.
#ifndef TALUS_KERNEL_LAMBDA
#define TALUS_KERNEL_LAMBDA HWY_ATTR __attribute__((always_inline))
#endif

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, batch_lanes>;
using Wide = hn::Vec<Tag>;
using WideMask = hn::Mask<Tag>;
constexpr int width = static_cast<int>(hn::MaxLanes(Tag()));

struct Wide3 {
  Wide x, y, z;
};

HWY_INLINE Wide splat(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Wide3 splat(const Vec3& v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
HWY_INLINE Wide3 absolute_of(const Wide3& a) { return {hn::Abs(a.x), hn::Abs(a.y), hn::Abs(a.z)}; }

HWY_INLINE Wide3 add(const Wide3& a, const Wide3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE Wide3 subtract(const Wide3& a, const Wide3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE Wide3 scale(const Wide3& a, Wide s) { return {a.x * s, a.y * s, a.z * s}; }
HWY_INLINE Wide dot(const Wide3& a, const Wide3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
HWY_INLINE Wide3 cross(const Wide3& a, const Wide3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// By comparison, because processors' own minimum and maximum disagree about the sign of zero.
HWY_INLINE Wide greater(Wide a, Wide b) { return hn::IfThenElse(hn::Gt(a, b), a, b); }
HWY_INLINE Wide lesser(Wide a, Wide b) { return hn::IfThenElse(hn::Lt(a, b), a, b); }
HWY_INLINE Wide sign_of(Wide a) { return hn::IfThenElse(hn::Lt(a, splat(0)), splat(-1), splat(1)); }
HWY_INLINE Wide3 choose(WideMask mask, const Wide3& yes, const Wide3& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y), hn::IfThenElse(mask, yes.z, no.z)};
}
HWY_INLINE Wide inverse_or_zero(Wide a) {
  return hn::IfThenElseZero(hn::Gt(a, splat(0)), splat(1) / greater(a, splat(1e-30F)));
}

struct WidePacked {
  Wide3 vector;
  Wide scalar;
};

// Transposes each 128-bit block of four vectors.
HWY_INLINE WidePacked transposed(Wide a, Wide b, Wide c, Wide d) {
  const Tag tag;
  const Wide ac_low = hn::InterleaveLower(tag, a, c);
  const Wide bd_low = hn::InterleaveLower(tag, b, d);
  const Wide ac_high = hn::InterleaveUpper(tag, a, c);
  const Wide bd_high = hn::InterleaveUpper(tag, b, d);
  return {{hn::InterleaveLower(tag, ac_low, bd_low), hn::InterleaveUpper(tag, ac_low, bd_low),
           hn::InterleaveLower(tag, ac_high, bd_high)},
          hn::InterleaveUpper(tag, ac_high, bd_high)};
}

template <class Place>
HWY_INLINE Wide load_blocks(const Place& place, int lane) {
#if HWY_MAX_BYTES > 16
  const hn::Half<Tag> half;
  return hn::Combine(Tag(), hn::Load(half, reinterpret_cast<const float*>(place(lane + 4))),
                     hn::Load(half, reinterpret_cast<const float*>(place(lane))));
#else
  return hn::Load(Tag(), reinterpret_cast<const float*>(place(lane)));
#endif
}

template <class Place>
HWY_INLINE void store_blocks(Wide value, const Place& place, int lane) {
#if HWY_MAX_BYTES > 16
  const hn::Half<Tag> half;
  hn::Store(hn::LowerHalf(half, value), half, reinterpret_cast<float*>(place(lane)));
  hn::Store(hn::UpperHalf(half, value), half, reinterpret_cast<float*>(place(lane + 4)));
#else
  hn::Store(value, Tag(), reinterpret_cast<float*>(place(lane)));
#endif
}

// `place(lane)` points to four aligned floats.
template <class Place>
HWY_INLINE WidePacked gather_packed(const Place& place) {
  return transposed(load_blocks(place, 0), load_blocks(place, 1), load_blocks(place, 2), load_blocks(place, 3));
}

template <class Place>
HWY_INLINE void scatter_packed(const WidePacked& value, const Place& place) {
  const WidePacked blocks = transposed(value.vector.x, value.vector.y, value.vector.z, value.scalar);
  store_blocks(blocks.vector.x, place, 0);
  store_blocks(blocks.vector.y, place, 1);
  store_blocks(blocks.vector.z, place, 2);
  store_blocks(blocks.scalar, place, 3);
}

// The lanes of a batch that one vector holds.
struct Slice {
  int first;

  HWY_INLINE Wide operator()(const Lanes& lanes) const { return hn::Load(Tag(), lanes.data() + first); }
  HWY_INLINE Wide3 operator()(const Lanes3& lanes) const {
    return {(*this)(lanes[0]), (*this)(lanes[1]), (*this)(lanes[2])};
  }
  HWY_INLINE void store(Wide value, Lanes& lanes) const { hn::Store(value, Tag(), lanes.data() + first); }
  HWY_INLINE void store(const Wide3& value, Lanes3& lanes) const {
    store(value.x, lanes[0]);
    store(value.y, lanes[1]);
    store(value.z, lanes[2]);
  }
};

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
