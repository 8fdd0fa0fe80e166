#include "gen/waters.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {

int fluid_top(double level, double voxel_size, int lod) {
  return -(-static_cast<int>(std::ceil(level / voxel_size - 0.5)) >> lod);
}

std::uint8_t WaterColumn::index_of(Voxel voxel) {
  constexpr std::size_t room = 256 - first_fluid_index;
  const auto found = static_cast<std::size_t>(std::ranges::find(entries_, voxel) - entries_.begin());
  // It takes three fluids at every height in one distant chunk to run out.
  if (found == entries_.size() && found < room) entries_.push_back(voxel);
  return static_cast<std::uint8_t>(first_fluid_index + std::min(found, room - 1));
}

void WaterColumn::pour(int column, const FluidEntries& fluid, double level, int bottom) {
  const int top = fluid_top(level, voxel_size_, lod_);
  columns_.resize(chunk_rows);
  Fill& fill = columns_[column];
  if (top <= fill.top) return;
  const std::int64_t gap = (std::int64_t{top} << lod_) - fluid_top(level, voxel_size_);
  fill = {fill.full == 0 ? bottom : std::min(bottom, fill.bottom), top, index_of(fluid[0]),
          index_of(fluid[gap * Condition::full_fill >> lod_])};
  highest_ = std::max(highest_, top);
}

void WaterColumn::flood(int chunk_y, Indices& indices) const {
  const int first = chunk_y * chunk_edge;
  if (first >= highest_) return;
  // In bytes, so that the loop over a layer is SIMD.
  std::array<std::int8_t, chunk_rows> lowest;    // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::array<std::int8_t, chunk_rows> highest;   // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::array<std::uint8_t, chunk_rows> full;     // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::array<std::uint8_t, chunk_rows> surface;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const auto layer_of = [&](int y) {
    return static_cast<std::int8_t>(std::clamp(y, first - 1, first + chunk_edge) - first);
  };
  for (int column = 0; column < chunk_rows; ++column) {
    lowest[column] = layer_of(columns_[column].bottom);
    highest[column] = layer_of(columns_[column].top - 1);
    full[column] = columns_[column].full;
    surface[column] = columns_[column].surface;
  }
  for (std::int8_t y = 0; y < std::min(chunk_edge, highest_ - first); ++y) {
    std::uint8_t* layer = &indices[y * chunk_rows];
    for (int column = 0; column < chunk_rows; ++column) {
      const std::uint8_t fluid = y == highest[column] ? surface[column] : full[column];
      const int is_wet = static_cast<int>(layer[column] == 0) & static_cast<int>(y >= lowest[column]) &
                         static_cast<int>(y <= highest[column]);
      layer[column] |= fluid & -is_wet;
    }
  }
}

}  // namespace talus::gen
