#include "formats/write/vox_palette.hpp"

#include <algorithm>

#include "formats/vox_materials.hpp"

namespace talus::formats {
namespace {

constexpr std::size_t vox_entries = 255;

struct UsedSwatch {
  std::size_t swatch;
  Rgb color;
  std::size_t uses;
};
using SwatchGroup = std::vector<UsedSwatch>;

template <class KeyOf>
std::vector<SwatchGroup> group_by(const SwatchGroup& all, const KeyOf& key_of) {
  std::map<decltype(key_of(all[0])), std::size_t> index_of;
  std::vector<SwatchGroup> groups;
  for (const UsedSwatch& used : all) {
    const auto [entry, is_new] = index_of.try_emplace(key_of(used), groups.size());
    (is_new ? groups.emplace_back() : groups[entry->second]).push_back(used);
  }
  return groups;
}

struct ColorSpread {
  DVec3 mean{0};
  DVec3 error{0};  // The squares of each channel's differences, summed over the voxels.

  explicit ColorSpread(const SwatchGroup& group) {
    double total = 0;
    for (const UsedSwatch& used : group) {
      mean += DVec3(channels_of(used.color)) * static_cast<double>(used.uses);
      total += static_cast<double>(used.uses);
    }
    mean /= total;
    for (const UsedSwatch& used : group) {
      const DVec3 apart = DVec3(channels_of(used.color)) - mean;
      error += apart * apart * static_cast<double>(used.uses);
    }
  }
};

// Splits the group with the most error at its mean, until there are enough. There are more colours than that.
std::vector<SwatchGroup> group_similar(const SwatchGroup& all) {
  std::vector<SwatchGroup> groups{all};
  std::vector<ColorSpread> spreads{ColorSpread(all)};
  while (groups.size() < vox_entries) {
    const auto worst =
        std::ranges::max_element(spreads, {}, [](const ColorSpread& spread) { return max_component(spread.error); });
    const int axis = worst->error.g == max_component(worst->error)   ? 1
                     : worst->error.r == max_component(worst->error) ? 0
                                                                     : 2;
    SwatchGroup& lower = groups[worst - spreads.begin()];
    const auto upper = std::ranges::stable_partition(
        lower, [&](const UsedSwatch& used) { return channels_of(used.color)[axis] < worst->mean[axis]; });
    SwatchGroup split(upper.begin(), upper.end());
    lower.erase(upper.begin(), upper.end());
    *worst = ColorSpread(lower);
    spreads.emplace_back(split);
    groups.push_back(std::move(split));
  }
  return groups;
}

}  // namespace

VoxPalette choose_vox_palette(Writing& writing) {
  const std::vector<Swatch>& swatches = writing.model.swatches;
  SwatchGroup all;
  for (std::size_t i = 0; i < swatches.size(); ++i) all.push_back({i, to_rgb(swatches[i].look.color), 0});
  for (const ModelCell& cell : writing.cells()) ++all[cell.swatch()].uses;
  std::erase_if(all, [](const UsedSwatch& used) { return used.uses == 0; });

  std::vector<SwatchGroup> groups = group_by(all, [&](const UsedSwatch& used) {
    return std::tuple(used.color, swatches[used.swatch].index, describe_vox_material(swatches[used.swatch]));
  });
  if (groups.size() > vox_entries) {
    groups = group_by(all, [](const UsedSwatch& used) { return used.color; });
    writing.warnings.push_back(
        groups.size() > vox_entries
            ? format_text("its {} colours were reduced to the 255 that .vox holds", groups.size())
            : "materials of the same colour were merged, to fit the 255 entries that .vox holds");
    if (groups.size() > vox_entries) groups = group_similar(all);
  }

  VoxPalette palette{.index_of = std::vector<std::uint8_t>(swatches.size())};
  for (const SwatchGroup& group : groups) {
    Swatch swatch = swatches[std::ranges::max_element(group, {}, &UsedSwatch::uses)->swatch];
    swatch.look.color = to_linear(rgb_of(IVec3(ColorSpread(group).mean + 0.5)));
    int index = swatch.index;
    if (index < 1 || index > 255 || palette.entries[index])
      index = static_cast<int>(std::find(palette.entries.begin() + 1, palette.entries.end(), std::nullopt) -
                               palette.entries.begin());
    palette.entries[index] = std::move(swatch);
    for (const UsedSwatch& used : group) palette.index_of[used.swatch] = index;
  }
  return palette;
}

}  // namespace talus::formats
