#include "gen/waters.hpp"

#include <algorithm>

namespace talus::gen {

void WaterColumn::claim(int water, int top, const float* weights, const float* ground) {
  Patch claimed{water, top, {}};
  for (int column = 0; column < chunk_rows; ++column) {
    if (weights[column] < 0.5F) continue;
    for (Patch& earlier : patches_) earlier.wet[column] = 0;
    if (ground == nullptr || ground[column] <= static_cast<float>(top - 1)) claimed.wet[column] = 0xff;
  }
  patches_.push_back(claimed);
  std::erase_if(patches_, [](const Patch& patch) { return patch.wet == LayerBytes{}; });
}

std::optional<int> WaterColumn::top() const {
  if (patches_.empty()) return std::nullopt;
  return std::ranges::max_element(patches_, {}, &Patch::top)->top;
}

void WaterColumn::flood(int chunk_y, int first_index, std::span<std::uint8_t, chunk_volume> indices) const {
  for (const Patch& patch : patches_) {
    const LayerBytes wet = patch.wet;
    const int layers = patch.top - chunk_y * chunk_edge;
    for (int y = 0; y < std::min(layers, chunk_edge); ++y) {
      const auto index = static_cast<std::uint8_t>(first_index + 2 * patch.water + (y == layers - 1 ? 1 : 0));
      std::uint8_t* layer = &indices[y * chunk_rows];
      for (int column = 0; column < chunk_rows; ++column) layer[column] |= layer[column] == 0 ? wet[column] & index : 0;
    }
  }
}

}  // namespace talus::gen
