// Vectors of 32-voxel rows. Compiled once for each SIMD target, hence Highway's kind of include guard.
#if defined(TALUS_MESH_BIT_ROWS) == defined(HWY_TARGET_TOGGLE)
#ifdef TALUS_MESH_BIT_ROWS
#undef TALUS_MESH_BIT_ROWS
#else
#define TALUS_MESH_BIT_ROWS
#endif

#include <hwy/highway.h>

#include <array>
#include <cstdint>

#include "talus/core/coordinates.hpp"
#include "talus/core/detail/lane_bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<std::uint32_t, 16> row_tag;
inline constexpr int lanes = hn::MaxLanes(row_tag);
using Rows = hn::Vec<decltype(row_tag)>;
using Lanes = hn::Mask<decltype(row_tag)>;

HWY_INLINE Rows load(const std::uint32_t* rows) { return hn::LoadU(row_tag, rows); }
HWY_INLINE void store(Rows rows, std::uint32_t* to) { hn::StoreU(rows, row_tag, to); }
HWY_INLINE Rows splat(std::uint32_t row) { return hn::Set(row_tag, row); }
HWY_INLINE bool none(Rows rows) { return hn::AllTrue(row_tag, hn::Eq(rows, hn::Zero(row_tag))); }
HWY_INLINE Rows operator<<(Rows rows, int bits) { return hn::ShiftLeftSame(rows, bits); }
HWY_INLINE Rows operator>>(Rows rows, int bits) { return hn::ShiftRightSame(rows, bits); }

/// The number whose digit p says whether `plane(p)` has the single bit `bit`, shifted up to `place`.
template <class Plane>
HWY_INLINE Rows pick_bits(int digits, const Plane& plane, Rows bit, int place) {
  Rows word = hn::Zero(row_tag);
  HWY_UNROLL(8)
  for (int p = digits - 1; p >= 0; --p) {
    const Lanes is_set = hn::TestBit(plane(p), bit);
    // With mask registers that is one instruction. Without them there are too few registers for the constants.
    if constexpr (lanes == 16) {
      word = hn::MaskedAddOr(word, is_set, word, splat(1U << (place + p)));
    } else {
      word = word + word - hn::VecFromMask(row_tag, is_set);
    }
  }
  return lanes == 16 ? word : word << place;
}

template <std::size_t Digits>
HWY_INLINE Rows pick_bits(const std::array<Rows, Digits>& planes, Rows bit, int place) {
  return pick_bits(Digits, [&](int p) HWY_ATTR { return planes[p]; }, bit, place);
}

/// Which bit each lane has, if it has one.
HWY_INLINE Rows index_of(Rows bit) {
  if constexpr (lanes == 16) return hn::HighestSetBitIndex(bit);
  const hn::RebindToFloat<decltype(row_tag)> float_tag;
  const auto power = hn::ConvertTo(float_tag, hn::BitCast(hn::RebindToSigned<decltype(row_tag)>(), bit));
  // Doubled, its exponent is 128 more than the index, and so ends in the same five bits.
  return (hn::BitCast(row_tag, power + power) << 4) >> 27;
}

/// A number from 0 to 31 for every bit of a vector of rows, as bit planes.
struct BitCounter {
  std::array<Rows, chunk_shift> planes;

  HWY_INLINE void increment(Rows where) {
    HWY_UNROLL(5)
    for (Rows& plane : planes) {
      const Rows carry = plane & where;
      plane = plane ^ where;
      where = carry;
    }
  }
};

/// For each bit of `from`, how many of `links[0]`, `links[step]`, ... have that bit before one lacks it.
HWY_INLINE BitCounter count_links(Rows from, const std::uint32_t* links, int step) {
  BitCounter counter;
  for (Rows& plane : counter.planes) plane = hn::Zero(row_tag);
  for (Rows going = from & load(links); !none(going); going = going & load(links)) {
    counter.increment(going);
    links += step;
  }
  return counter;
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
