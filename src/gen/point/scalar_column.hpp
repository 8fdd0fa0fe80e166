#pragma once

#include "gen/point/noise.hpp"

namespace talus::gen {

/// What `TapeColumn` computes, one value at a time and with no proofs: the reference for its bits and for its speed.
/// It too does the work of a column only once, and skips what a guard excludes.
class ScalarColumn {
 public:
  /// `tape` must outlive it.
  ScalarColumn(const Tape& tape, const IVec2& chunk_xz, double voxel_size);

  /// An output at each voxel of a chunk, in `voxel_index` order.
  void fill(int output, int chunk_y, std::span<float, chunk_volume> out);

 private:
  void place(const DVec3& origin);
  void run(Stage stage, float* values) const;
  float value_of(const Step& step, const float* values) const;
  float* values_at(int x, int z);

  const Tape& tape_;
  DVec3 origin_;
  double voxel_size_;
  std::array<float, input_count> inputs_{};
  std::vector<float> anchors_;
  std::vector<PlacedNoise> noises_;
  std::vector<float> values_;  // Of every step, in each column and those around them.
};

}  // namespace talus::gen
