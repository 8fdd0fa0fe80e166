#pragma once

#include <optional>

#include "gen/program.hpp"

namespace talus::gen {

/// Which of a level's waters stands in each of a chunk's 32 × 32 columns.
class WaterColumn {
 public:
  /// Gives a water the columns whose weight is at least a half. Those whose ground reaches its level stay dry.
  /// `ground` is as `Layer::levels`, or null in a level with no ground.
  void claim(int water, int top, const float* weights, const float* ground);

  /// The y above the highest voxel of any of them, if a column is wet.
  std::optional<int> top() const;
  /// Turns the air below each wet column's level into `first_index` plus twice the number of its water, and one more
  /// in the water's highest layer.
  void flood(int chunk_y, int first_index, std::span<std::uint8_t, chunk_volume> indices) const;

 private:
  struct Patch {
    int water;
    int top;
    LayerBytes wet;  // 0 or 0xff.
  };

  std::vector<Patch> patches_;
};

}  // namespace talus::gen
