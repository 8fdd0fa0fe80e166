#pragma once

#include "gen/point/evaluator.hpp"
#include "talus/world/generator.hpp"

namespace talus::gen {

/// Slopes need one more column on each side of a chunk.
inline constexpr int grid_edge = chunk_edge + 2;
inline constexpr int grid_lanes = (grid_edge * grid_edge + 2 * lane_block) / lane_block * lane_block;

/// An input's value in each column of that grid, with x fastest. Empty for the input's default.
using GridValues = std::vector<float>;

struct GridInputs {
  GridValues ground_low, ground_high, paint;
};

/// A tape's work for one column of chunks, which all of its chunks share.
class TapeColumn {
 public:
  /// `tape` must outlive it.
  TapeColumn(const Tape& tape, const IVec2& chunk_xz, double voxel_size, const GridInputs& inputs = {});

  /// An output that does not depend on y.
  const Operand& flat(int output) const;
  /// Gives `layer` an output's values in each level of a chunk, from the bottom. Their range may be wider than they
  /// are.
  void for_each_layer(int output, int chunk_y, const std::function<void(int, const Operand&)>& layer) const;
  /// What is proved of the sign of an output, which is a distance. The search starts from the heights `likely`.
  HeightBounds bounds(int output, Range likely) const;

 private:
  Evaluator resume(std::size_t lanes, double y) const;

  const Tape& tape_;
  DVec2 origin_;  // The centre of the first column.
  double voxel_size_;
  std::vector<Operand> values_;  // Of `Tape::handed_on`.
  std::vector<Lanes> arrays_;
};

/// Holds all values of an output in a box.
Range range_in(const Tape& tape, int output, const DBox& box, double voxel_size);

/// As `TapeColumn::bounds`, for every column of the world.
HeightBounds bounds_everywhere(const Tape& tape, int output, double voxel_size);

}  // namespace talus::gen
