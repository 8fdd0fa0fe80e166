#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "talus/world/mask.hpp"

namespace talus {

int count_bits(const Mask& mask);

/// The voxels of `filled` whose index, which has bit p in `planes[p]`, is `entry`.
Mask select_entry(const Mask& filled, std::span<const Mask> planes, std::size_t entry);

/// Which byte values occur among a chunk's worth of indices.
std::array<bool, 256> find_used_indices(const std::uint8_t* indices);

/// Translates each index through `codes` and scatters the bits: bit b of a voxel's code goes to `masks[b]`.
/// Only the first `table_size` codes can occur.
void pack_bit_planes(const std::uint8_t* indices, const std::array<std::uint16_t, 256>& codes, int table_size,
                     Mask* masks, int mask_count);

/// New codes for some voxels of a chunk.
struct alignas(64) CodeSheet {
  std::array<std::uint16_t, chunk_volume> codes{};  ///< Each plus 1, and 0 where a voxel stays as it is.
  std::array<std::uint8_t, chunk_rows> touched{};   ///< 1 for each row that has any.
};

/// For the voxels with a new code, sets `masks[b]` to bit b of it, and clears their bits of `erased`, unless that is
/// null. It leaves `sheet` blank.
void merge_bit_planes(CodeSheet& sheet, Mask* masks, int mask_count, Mask* erased);

}  // namespace talus
