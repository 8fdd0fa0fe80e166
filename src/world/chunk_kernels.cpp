#include "world/chunk_kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "world/chunk_kernels.cpp"
#include <hwy/foreach_target.h>
// Highway must come after foreach_target.h.
#include <hwy/highway.h>

#include "talus/core/detail/lane_bits-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace talus::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::ScalableTag<std::uint8_t>;

int count_bits(const Mask& mask) {
  const hn::ScalableTag<std::uint32_t> d;
  auto sum = hn::Zero(d);
  for (std::size_t i = 0; i < chunk_rows; i += hn::Lanes(d)) {
    sum = hn::Add(sum, hn::PopulationCount(hn::Load(d, &mask.rows[i])));
  }
  return static_cast<int>(hn::ReduceSum(d, sum));
}

void select_entry(std::span<const Mask> planes, std::size_t entry, Mask& selected) {
  const hn::ScalableTag<std::uint32_t> d;
  for (const Mask& plane : planes) {
    const auto unwanted = hn::Set(d, (entry & 1) != 0 ? 0U : ~0U);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < chunk_rows; i += hn::Lanes(d)) {
      const auto matching = hn::Xor(hn::Load(d, &plane.rows[i]), unwanted);
      hn::Store(hn::And(hn::Load(d, &selected.rows[i]), matching), d, &selected.rows[i]);
    }
    entry >>= 1;
  }
}

std::array<bool, 256> find_used_indices(const std::uint8_t* indices) {
  const Bytes d;
  // Indices below 8, the common case, are collected as one bit each; a block with a larger one is read byte by byte.
  const auto bit_of = hn::Dup128VecFromValues(d, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0);
  constexpr std::size_t block = 512;
  std::array<bool, 256> used{};
  auto seen = hn::Zero(d);
  for (std::size_t first = 0; first < chunk_volume; first += block) {
    auto all_bits = hn::Zero(d);
    auto seen_here = hn::Zero(d);
    HWY_UNROLL(8)
    for (std::size_t i = first; i < first + block; i += hn::Lanes(d)) {
      const auto values = hn::LoadU(d, indices + i);
      all_bits = hn::Or(all_bits, values);
      seen_here = hn::Or(seen_here, hn::TableLookupBytes(bit_of, hn::And(values, hn::Set(d, 15))));
    }
    if (hn::AllTrue(d, hn::Lt(all_bits, hn::Set(d, 8)))) {
      seen = hn::Or(seen, seen_here);
    } else {
      for (std::size_t i = first; i < first + block; ++i) used[indices[i]] = true;
    }
  }
  for (int i = 0; i < 8; ++i) {
    if (!hn::AllFalse(d, hn::TestBit(seen, hn::Set(d, static_cast<std::uint8_t>(1 << i))))) used[i] = true;
  }
  return used;
}

// Stores the top bits of a vector of voxels, which starts at `first`.
HWY_INLINE void store_top_bits(hn::Vec<Bytes> values, Mask& mask, std::size_t first) {
  const std::uint64_t bits = top_bits(Bytes(), values);
  hwy::CopyBytes<hn::MaxLanes(Bytes()) / 8>(&bits, reinterpret_cast<std::uint8_t*>(mask.rows.data()) + first / 8);
}

// With at most 16 codes, one shuffle finds all the bits of a voxel, and each doubling brings the next to the top.
void pack_few_codes(const std::uint8_t* indices, const std::array<std::uint16_t, 256>& codes, Mask* masks,
                    int mask_count) {
  const Bytes d;
  std::array<std::uint8_t, 16> table{};
  for (int i = 0; i < 16; ++i) table[i] = static_cast<std::uint8_t>(codes[i] << (8 - mask_count));
  const auto lookup = hn::LoadDup128(d, table.data());
  constexpr std::size_t lanes = hn::MaxLanes(d);
  std::array<hn::Vec<Bytes>, 8> bits;
  for (std::size_t first = 0; first < chunk_volume; first += bits.size() * lanes) {
    HWY_UNROLL(8)
    for (std::size_t i = 0; i < bits.size(); ++i)
      bits[i] = hn::TableLookupBytes(lookup, hn::LoadU(d, indices + first + i * lanes));
    for (int bit = mask_count - 1; bit >= 0; --bit) {
      HWY_UNROLL(8)
      for (std::size_t i = 0; i < bits.size(); ++i) {
        store_top_bits(bits[i], masks[bit], first + i * lanes);
        bits[i] = hn::Add(bits[i], bits[i]);
      }
    }
  }
}

void pack_bit_planes(const std::uint8_t* indices, const std::array<std::uint16_t, 256>& codes, int table_size,
                     Mask* masks, int mask_count) {
  if (table_size <= 16) return pack_few_codes(indices, codes, masks, mask_count);
  const Bytes d;
  for (int bit = 0; bit < mask_count; ++bit) {
    // A shuffle looks up only 16 bytes, so the 256 answers are held as the bits of two tables.
    std::array<std::uint8_t, 32> table{};
    for (int i = 0; i < 256; ++i) table[(i & 15) + 16 * (i >> 7)] |= ((codes[i] >> bit) & 1) << ((i >> 4) & 7);
    const auto lower = hn::LoadDup128(d, table.data());
    const auto upper = hn::LoadDup128(d, table.data() + 16);
    const auto bit_of = hn::Dup128VecFromValues(d, 1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128);
    HWY_UNROLL(4)
    for (std::size_t first = 0; first < chunk_volume; first += hn::Lanes(d)) {
      const auto values = hn::LoadU(d, indices + first);
      const auto low = hn::And(values, hn::Set(d, 15));
      const auto answers = hn::IfThenElse(hn::TestBit(values, hn::Set(d, 128)), hn::TableLookupBytes(upper, low),
                                          hn::TableLookupBytes(lower, low));
      const auto is_set = hn::TestBit(answers, hn::TableLookupBytes(bit_of, hn::ShiftRight<4>(values)));
      store_top_bits(hn::VecFromMask(d, is_set), masks[bit], first);
    }
  }
}

// Takes one row of codes into the masks, and clears it. Returns which voxels had a code.
HWY_INLINE std::uint32_t merge_row(std::uint16_t* given, int row, Mask* masks, int mask_count) {
  // Without mask registers, only lanes of bytes turn into bits with one instruction.
  const hn::CappedTag<std::uint8_t, chunk_edge> d;
  const hn::Repartition<std::uint16_t, decltype(d)> wide;
  constexpr int lanes = hn::MaxLanes(d);
  std::array<std::array<hn::Vec<decltype(d)>, chunk_edge / lanes>, 2> bytes;
  std::uint32_t replaced = 0;
  for (int x = 0; x < chunk_edge; x += lanes) {
    const auto first = hn::BitCast(d, hn::Load(wide, given + x));
    const auto second = hn::BitCast(d, hn::Load(wide, given + x + lanes / 2));
    hn::Store(hn::Zero(wide), wide, given + x);
    hn::Store(hn::Zero(wide), wide, given + x + lanes / 2);
    const auto low = hn::ConcatEven(d, second, first);
    const auto high = hn::ConcatOdd(d, second, first);
    const auto is_given = hn::Ne(hn::Or(low, high), hn::Zero(d));
    replaced |= static_cast<std::uint32_t>(bits_of(d, is_given)) << x;
    // Codes are given plus one, and a true lane is -1.
    bytes[0][x / lanes] = hn::Add(low, hn::VecFromMask(d, is_given));
    bytes[1][x / lanes] = hn::Add(high, hn::VecFromMask(d, hn::And(is_given, hn::Eq(low, hn::Zero(d)))));
  }
  HWY_UNROLL(16)
  for (int bit = 0; bit < 16; ++bit) {
    if (bit == mask_count) break;
    std::uint32_t bits = 0;
    for (int x = 0; x < chunk_edge; x += lanes) {
      const auto on_top = hn::ShiftLeftSame(hn::BitCast(wide, bytes[bit / 8][x / lanes]), 7 - bit % 8);
      bits |= static_cast<std::uint32_t>(top_bits(d, hn::BitCast(d, on_top))) << x;
    }
    masks[bit].rows[row] = (masks[bit].rows[row] & ~replaced) | bits;
  }
  return replaced;
}

void merge_bit_planes(CodeSheet& sheet, Mask* masks, int mask_count, Mask* erased) {
  constexpr int rows_at_once = 8;
  for (int first = 0; first < chunk_rows; first += rows_at_once) {
    std::uint64_t touched = 0;
    hwy::CopyBytes<rows_at_once>(&sheet.touched[first], &touched);
    for (; touched != 0; touched &= touched - 1) {
      const int row = first + std::countr_zero(touched) / 8;
      const std::uint32_t replaced = merge_row(&sheet.codes[row * chunk_edge], row, masks, mask_count);
      if (erased != nullptr) erased->rows[row] &= ~replaced;
    }
  }
  sheet.touched = {};
}

}  // namespace talus::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace talus {

HWY_EXPORT(count_bits);
HWY_EXPORT(select_entry);
HWY_EXPORT(find_used_indices);
HWY_EXPORT(pack_bit_planes);
HWY_EXPORT(merge_bit_planes);

int count_bits(const Mask& mask) { return HWY_DYNAMIC_DISPATCH(count_bits)(mask); }

Mask select_entry(const Mask& filled, std::span<const Mask> planes, std::size_t entry) {
  Mask selected = filled;
  HWY_DYNAMIC_DISPATCH(select_entry)(planes, entry, selected);
  return selected;
}

std::array<bool, 256> find_used_indices(const std::uint8_t* indices) {
  return HWY_DYNAMIC_DISPATCH(find_used_indices)(indices);
}

void pack_bit_planes(const std::uint8_t* indices, const std::array<std::uint16_t, 256>& codes, int table_size,
                     Mask* masks, int mask_count) {
  HWY_DYNAMIC_DISPATCH(pack_bit_planes)(indices, codes, table_size, masks, mask_count);
}

void merge_bit_planes(CodeSheet& sheet, Mask* masks, int mask_count, Mask* erased) {
  HWY_DYNAMIC_DISPATCH(merge_bit_planes)(sheet, masks, mask_count, erased);
}

}  // namespace talus
#endif
