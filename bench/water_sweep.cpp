#include "water_sweep.hpp"

#include <numeric>

#include "elements/context.hpp"

namespace talus::bench {

WaterSweep::WaterSweep(const IVec3& size, double voxel_size, double gravity)
    : size_(size), law_(voxel_size, gravity), cells_(size.x * size.y * size.z), columns_(size.x * size.z) {}

void WaterSweep::fill(const IBox& cells) {
  for_each_cell(cells, [&](const IVec3& cell) {
    cells_of(cell.z * size_.x + cell.x)[cell.y] = full_fill;
    ++columns_[cell.z * size_.x + cell.x].state.depth;
  });
}

int WaterSweep::levels_at(int x, int z) const {
  const std::uint8_t* cells = &cells_[(z * size_.x + x) * size_.y];
  return std::accumulate(cells, cells + size_.y, columns_[z * size_.x + x].unshown);
}

template <class Visit>
void WaterSweep::for_each_pipe(const Visit& visit) {
  for (int z = 0; z < size_.z; ++z) {
    for (int x = 0; x < size_.x; ++x) {
      const int i = z * size_.x + x;
      if (x + 1 < size_.x) visit(columns_[i], columns_[i + 1], 0);
      if (z + 1 < size_.z) visit(columns_[i], columns_[i + size_.x], 1);
    }
  }
}

void WaterSweep::tick() {
  read_cells();
  // As in the engine, what is put in starts to flow after the first turn.
  for (int substep = 0; substep < law_.substeps && ticks_ > 0; ++substep) flow();
  if (ticks_++ % ticks_per_turn != 0) return;
  move_levels();
  write_cells();
}

void WaterSweep::read_cells() {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    int floor = 0;
    int level = 0;
    const std::uint8_t* cells = cells_of(i);
    for (int y = 0; y < size_.y; ++y) {
      if (cells[y] == solid) {
        floor = y + 1;
        level = 0;
      } else {
        level += cells[y];
      }
    }
    columns_[i].floor = floor;
    columns_[i].level = level + columns_[i].unshown;
  }
}

void WaterSweep::flow() {
  for_each_pipe([&](Column& a, Column& b, int axis) {
    const auto turned = [axis](const PipeEnd& end) {
      return axis == 0 ? end : PipeEnd{end.depth, end.across, end.along};
    };
    const auto add = [](PipeEnd& sum, const PipeEnd& gain) {
      sum = {sum.depth + gain.depth, sum.along + gain.along, sum.across + gain.across};
    };
    const Exchange made =
        exchange_through(law_, turned(a.state), turned(b.state), static_cast<float>(b.floor - a.floor),
                         static_cast<float>(size_.y - std::max(a.floor, b.floor)), 1);
    a.owed[axis] += made.flow;
    add(a.gain, turned(made.a));
    add(b.gain, turned(made.b));
  });
  for (Column& column : columns_) {
    column.state = advance_pool(law_, column.state, column.gain, static_cast<float>(size_.y - column.floor), 1);
    column.gain = {};
  }
}

void WaterSweep::move_levels() {
  for_each_pipe([](Column& a, Column& b, int axis) {
    const int moved = whole_levels(a.owed[axis]);
    a.owed[axis] -= static_cast<float>(moved) * one_level;
    a.level -= moved;
    b.level += moved;
  });
}

void WaterSweep::write_cells() {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const int floor = columns_[i].floor;
    const int level = std::clamp(columns_[i].level, 0, (size_.y - floor) * full_fill);
    columns_[i].unshown = columns_[i].level - level;
    std::uint8_t* cells = cells_of(i);
    for (int y = floor; y < size_.y; ++y)
      cells[y] = static_cast<std::uint8_t>(std::clamp(level - (y - floor) * full_fill, 0, full_fill));
  }
}

}  // namespace talus::bench
