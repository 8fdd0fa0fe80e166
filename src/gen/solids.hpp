#pragma once

#include "gen/level_data.hpp"

namespace talus::gen {

/// Finds the ops of a level in a box: those of its emitters, then of its solid props, then of its placements.
class Solids {
 public:
  /// `level` must outlive it. `finest` is the world's voxel size, at which nothing is left out.
  Solids(const LevelData& level, double finest);

  std::vector<Op> in(const DBox& box, double voxel_size, bool with_props = true) const;
  /// `bounds`, made to hold wherever an op may be, for the finest voxels.
  HeightBounds loosen(HeightBounds bounds) const;
  /// The largest voxels that hold a population's props; 0 if none do.
  double solid_up_to(const Population& population) const;

 private:
  void add_props(const Population& population, const DBox& extent, const DBox& box, double voxel_size,
                 std::vector<Op>& ops) const;

  const LevelData& level_;
  double finest_;
  std::vector<DBox> extents_;  // Of each population.
};

}  // namespace talus::gen
