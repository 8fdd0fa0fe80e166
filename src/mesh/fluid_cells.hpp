#pragma once

#include "talus/mesh/fluid_mesher.hpp"

namespace talus {

/// The fluid in some layers of a chunk and in the voxels around them. Coordinates are those of the chunk.
class FluidCells {
 public:
  static constexpr int full = Condition::full_fill;
  static constexpr int solid = -1;

  /// For the layers [bottom, top).
  FluidCells(const Neighbourhood& around, const Palette& palette, int bottom, int top);

  /// Bit x + 1 is the voxel at x. These reach two layers up and down, and one voxel sideways.
  std::uint64_t fluid_row(int y, int z) const { return fluid_[index(y, z)]; }
  std::uint64_t solid_row(int y, int z) const { return solid_[index(y, z)]; }
  std::uint64_t air_row(int y, int z) const { return ~(fluid_row(y, z) | solid_row(y, z)); }

  /// How high a voxel's fluid is drawn, up to `full`: 0 in the air, and `solid` in a solid. It reaches one voxel out.
  int height(int x, int y, int z) const {
    const std::uint64_t bit = std::uint64_t{1} << (x + 1);
    if ((fluid_row(y, z) & bit) == 0) return (solid_row(y, z) & bit) != 0 ? solid : 0;
    return (fluid_row(y + 1, z) & bit) != 0 ? full : heights_[index(y, z) * side + x + 1];
  }

 private:
  static constexpr int side = chunk_edge + 2;
  static constexpr int rows = side * (chunk_edge + 4);
  static int index(int y, int z) { return (y + 2) * side + z + 1; }

  void gather_rows(const Neighbourhood& around, const Palette& palette, int bottom, int top);

  // Only what the layers reach is set, and only the heights of voxels with no fluid above them.
  std::array<std::uint64_t, rows> fluid_;
  std::array<std::uint64_t, rows> solid_;
  std::array<std::uint8_t, std::size_t{rows} * side> heights_;
};

}  // namespace talus
