#pragma once

#include "gen/level_data.hpp"

namespace talus::gen {

/// The y above the highest voxel of a fluid whose surface is at `level`. The finest voxels are those whose centres are
/// in it, as with the ground. At the other levels of detail the highest are partly filled, so that all have one
/// surface.
int fluid_top(double level, double voxel_size, int lod = 0);

/// The fluid that stands in each of a chunk's 32 × 32 columns.
class WaterColumn {
 public:
  /// `voxel_size` is that of level 0.
  WaterColumn(double voxel_size, int lod) : voxel_size_(voxel_size), lod_(lod) {}

  /// Fills a column from the voxel `bottom` up to a height, unless it is already filled that high.
  void pour(int column, const FluidEntries& fluid, double level, int bottom);

  /// The y above the highest voxel of any column.
  int top() const { return highest_; }
  /// What the indices from `first_fluid_index` stand for.
  std::span<const Voxel> entries() const { return entries_; }
  /// Fills the air.
  void flood(int chunk_y, Indices& indices) const;

 private:
  struct Fill {
    int bottom = 0;
    int top = -HeightBounds::endless;
    std::uint8_t full = 0;
    std::uint8_t surface = 0;
  };

  std::uint8_t index_of(Voxel voxel);

  double voxel_size_;
  int lod_;
  int highest_ = -HeightBounds::endless;
  std::vector<Fill> columns_;  // Empty while all are dry.
  std::vector<Voxel> entries_;
};

}  // namespace talus::gen
