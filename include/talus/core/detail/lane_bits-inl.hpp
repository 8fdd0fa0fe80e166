// Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(TALUS_CORE_LANE_BITS) == defined(HWY_TARGET_TOGGLE)
#ifdef TALUS_CORE_LANE_BITS
#undef TALUS_CORE_LANE_BITS
#else
#define TALUS_CORE_LANE_BITS
#endif

#include <hwy/highway.h>

#include <bit>
#include <cstdint>

// WebAssembly turns a mask into bits with one instruction, where Highway takes ten.
HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// The top bit of each lane of a whole vector, the first lane's lowest.
template <class D>
HWY_INLINE std::uint64_t top_bits(D d, hn::Vec<D> lanes) {
#if HWY_TARGET == HWY_WASM
  static_assert(hn::MaxLanes(d) * sizeof(hn::TFromD<D>) == 16 && sizeof(hn::TFromD<D>) <= 4);
  if constexpr (sizeof(hn::TFromD<D>) == 1) return wasm_i8x16_bitmask(lanes.raw);
  if constexpr (sizeof(hn::TFromD<D>) == 2) return wasm_i16x8_bitmask(lanes.raw);
  return wasm_i32x4_bitmask(lanes.raw);
#else
  const hn::RebindToSigned<decltype(d)> as_signed;
  return hn::BitsFromMask(as_signed, hn::IsNegative(hn::BitCast(as_signed, lanes)));
#endif
}

/// As hn::BitsFromMask.
template <class D>
HWY_INLINE std::uint64_t bits_of(D d, hn::Mask<D> mask) {
#if HWY_TARGET == HWY_WASM
  return top_bits(d, hn::VecFromMask(d, mask));
#else
  return hn::BitsFromMask(d, mask);
#endif
}

/// As hn::Compress.
template <class V>
HWY_INLINE V compressed(V lanes, hn::Mask<hn::DFromV<V>> kept) {
#if HWY_TARGET == HWY_WASM
  const std::uint64_t bits = bits_of(hn::DFromV<V>(), kept);
  return hn::CompressBits(lanes, reinterpret_cast<const std::uint8_t*>(&bits));
#else
  return hn::Compress(lanes, kept);
#endif
}

/// As hn::CountTrue.
template <class D>
HWY_INLINE std::size_t count_of(D d, hn::Mask<D> mask) {
#if HWY_TARGET == HWY_WASM
  return std::popcount(bits_of(d, mask));
#else
  return hn::CountTrue(d, mask);
#endif
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
