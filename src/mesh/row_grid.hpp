#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "talus/core/coordinates.hpp"

namespace talus {

/// The layers [begin, end) of a chunk, along y.
struct Layers {
  int begin = 0;
  int end = 0;
};

/// A chunk's rows of 32 bits with a border of one row on each side, so that a vector of neighbouring rows is one load.
/// It starts uninitialised.
struct alignas(64) RowGrid {
  static constexpr int margin = 16;  ///< Keeps z = 0 aligned for the widest vector.
  static constexpr int y_step = chunk_edge + margin;
  static constexpr int z_step = 1;

  /// For y and z from -1 to 32.
  static constexpr int index(int y, int z) { return (y + 1) * y_step + margin + z; }

  /// Zeroes `layers` and their border.
  void clear(const Layers& layers) {
    std::fill(&rows[index(layers.begin - 1, -margin)], &rows[index(layers.end, chunk_edge)] + 1, 0);
  }

  std::array<std::uint32_t, (chunk_edge + 2) * y_step + margin> rows;
};

/// One mask of a chunk and of the voxels around it. Bit x of a row of `shifted[1 + dx]` is the voxel at x + dx.
struct BorderedMask {
  std::array<RowGrid, 3> shifted;

  const std::uint32_t* rows_at(int dx, int dy, int dz) const {
    return shifted[1 + dx].rows.data() + RowGrid::index(dy, dz);
  }
};

}  // namespace talus
