// Vector arithmetic on lanes. Highway includes this once for each target, hence the guard that toggles.
#if defined(TALUS_PHYSICS_WIDE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TALUS_PHYSICS_WIDE_INL
#undef TALUS_PHYSICS_WIDE_INL
#else
#define TALUS_PHYSICS_WIDE_INL
#endif

#include <hwy/highway.h>

#include "physics/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, batch_lanes>;
using Wide = hn::Vec<Tag>;
constexpr int width = static_cast<int>(hn::MaxLanes(Tag()));

struct Wide3 {
  Wide x, y, z;
};

HWY_INLINE Wide splat(float value) { return hn::Set(Tag(), value); }
HWY_INLINE Wide3 splat(const Vec3& v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
HWY_INLINE Wide3 absolute_of(const Wide3& a) { return {hn::Abs(a.x), hn::Abs(a.y), hn::Abs(a.z)}; }
HWY_INLINE auto any_greater(const Wide3& a, const Wide3& b) {
  return hn::Or(hn::Or(hn::Gt(a.x, b.x), hn::Gt(a.y, b.y)), hn::Gt(a.z, b.z));
}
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
HWY_INLINE Wide inverse_or_zero(Wide a) {
  return hn::IfThenElseZero(hn::Gt(a, splat(0)), splat(1) / greater(a, splat(1e-30F)));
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
