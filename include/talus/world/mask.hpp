#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "talus/core/coordinates.hpp"

namespace talus {

/// The bits [begin, end) of a row, for 0 <= begin <= end <= 32.
constexpr std::uint32_t row_bits(int begin, int end) {
  return static_cast<std::uint32_t>((std::uint64_t{1} << end) - (std::uint64_t{1} << begin));
}

/// The lowest run of neighbouring set bits.
constexpr std::uint32_t lowest_run(std::uint32_t row) { return row & ~(row + (row & (0U - row))); }

/// One bit for each voxel of a chunk: bit x of `rows[row_index(y, z)]`.
struct alignas(64) Mask {
  std::array<std::uint32_t, chunk_rows> rows{};

  static const Mask& none();
  static const Mask& all();
  /// The part of `local` that is within the chunk.
  static Mask of_box(const IBox& local);

  bool test(const IVec3& local) const { return ((rows[row_index(local.y, local.z)] >> local.x) & 1U) != 0; }
  void set(const IVec3& local) { rows[row_index(local.y, local.z)] |= 1U << local.x; }
  bool any() const;
  int count() const;
  IBox bounds() const;

  Mask& operator&=(const Mask& other);
  Mask& operator|=(const Mask& other);
  Mask& remove(const Mask& other);
  bool operator==(const Mask&) const = default;

  /// Calls `visit(IVec3)` for every set bit, in index order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (int row = 0; row < chunk_rows; ++row) {
      for (std::uint32_t bits = rows[row]; bits != 0; bits &= bits - 1) {
        visit(IVec3(std::countr_zero(bits), row >> chunk_shift, row & (chunk_edge - 1)));
      }
    }
  }
};

}  // namespace talus
