#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "elements/water/flow_rule.hpp"

namespace talus::bench {

/// The engine's flow rule, applied the plain way: each tick reads every cell of an open basin, and puts every column
/// through the rule. It has no falls, tunnels or journal, so it does less than the engine.
class WaterSweep {
 public:
  /// An empty basin of so many voxels.
  WaterSweep(const IVec3& size, double voxel_size, double gravity);

  void fill(const IBox& cells);
  void tick();
  /// The levels in a column.
  int levels_at(int x, int z) const;

 private:
  static constexpr std::uint8_t solid = 0xff;

  struct Column {
    int floor = 0;
    int level = 0;
    int unshown = 0;  // Levels below nothing or above the rim, which cells cannot hold.
    PipeEnd state{};  // Depth and velocity (x, z).
    PipeEnd gain{};
    std::array<float, 2> owed{};
  };

  std::uint8_t* cells_of(std::size_t column) { return &cells_[column * size_.y]; }
  /// Calls `visit(a, b, axis)` for every two columns that are side by side.
  template <class Visit>
  void for_each_pipe(const Visit& visit);
  void read_cells();
  void flow();
  void move_levels();
  void write_cells();

  IVec3 size_;
  FlowLaw law_;
  std::vector<std::uint8_t> cells_;  // Levels, or `solid`; a column at a time.
  std::vector<Column> columns_;
  int ticks_ = 0;
};

}  // namespace talus::bench
