#pragma once

#include <array>
#include <cstdint>

#include "talus/world/mask.hpp"

namespace talus {

int count_bits(const Mask& mask);

/// Which byte values occur among a chunk's worth of indices.
std::array<bool, 256> find_used_indices(const std::uint8_t* indices);

/// Translates each index through `codes` and scatters the bits: bit b of a voxel's code goes to `masks[b]`.
/// Only the first `table_size` codes can occur.
void pack_bit_planes(const std::uint8_t* indices, const std::array<std::uint16_t, 256>& codes, int table_size,
                     Mask* masks, int mask_count);

/// For the voxels in `where`, sets `masks[b]` to bit b of their codes. All codes in a row with such a voxel are read.
void merge_bit_planes(const std::uint16_t* codes, const Mask& where, Mask* masks, int mask_count);

}  // namespace talus
