// The formats whose palettes list block states: Litematica's, and the game's own structures.

#include <algorithm>

#include "formats/read/model_builder.hpp"
#include "formats/read/nbt.hpp"

namespace talus::formats {
namespace {

constexpr std::size_t max_regions = 1 << 16;

Result<std::vector<int>> read_block_states(const Nbt& list, ModelBuilder& builder) {
  std::vector<int> swatches;
  TALUS_TRY(list.for_each_item([&](const Nbt& state) -> Result<> {
    if (swatches.size() == max_model_swatches)
      return fail("a palette has more than the limit of {} entries", max_model_swatches);
    std::string properties;
    const Result<> listed = state["Properties"].for_each_field([&](std::string_view key, const Nbt& value) -> Result<> {
      properties += format_text("{}{}={}", properties.empty() ? '[' : ',', printable(key), printable(value.text()));
      return properties.size() < 900 ? Result<>() : fail("a block's state is too long");
    });
    if (!listed) return listed;
    const std::string name(state["Name"].text());
    return builder.block(properties.empty() ? name : name + properties + ']').transform([&](int swatch) {
      swatches.push_back(swatch);
    });
  }));
  return swatches;
}

Result<int> swatch_at(const std::vector<int>& swatches, std::uint64_t index) {
  if (index >= swatches.size()) return fail("block {} is not in its palette", static_cast<std::int64_t>(index));
  return swatches[index];
}

// From a compound of x, y and z, or a list or array of three.
std::optional<WideVec3> read_triple(const Nbt& tag) {
  ByteReader numbers(tag.type == Nbt::list && tag.payload.starts_with(Nbt::int32) ? tag.payload.substr(5)
                                                                                  : tag.array(Nbt::int_array));
  WideVec3 triple;
  for (int axis = 0; axis < 3; ++axis) {
    const auto value =
        tag.type == Nbt::compound ? tag[std::array{"x", "y", "z"}[axis]].integer() : numbers.big<std::int32_t>();
    if (!value || !numbers.ok()) return std::nullopt;
    triple[axis] = std::clamp<std::int64_t>(*value, -(std::int64_t{1} << 40), std::int64_t{1} << 40);
  }
  return triple;
}

struct LitematicRegion {
  std::string_view name;
  WideVec3 corner;
  IVec3 size;
  Nbt palette;
  std::string_view states;
};

Result<LitematicRegion> read_region(std::string_view name, const Nbt& tag) {
  const NbtFields fields(tag);
  const auto position = read_triple(fields["Position"]);
  const auto signed_size = read_triple(fields["Size"]);
  if (!position || !signed_size) return fail("the region \"{}\" has no Position or no Size", printable(name));
  return checked_grid(glm::abs(*signed_size)).transform([&](const IVec3& size) {
    return LitematicRegion{name, *position + glm::min(*signed_size + std::int64_t{1}, std::int64_t{0}), size,
                           fields["BlockStatePalette"], fields["BlockStates"].array(Nbt::long_array)};
  });
}

// Indices are packed end to end, lowest bit first, and may straddle two longs.
Result<> add_region(const LitematicRegion& region, const WideVec3& origin, ModelBuilder& builder) {
  const auto swatches = read_block_states(region.palette, builder);
  TALUS_TRY(swatches);
  const int bits = std::max(2, static_cast<int>(std::bit_width(std::max<std::size_t>(swatches->size(), 1) - 1)));
  if (cell_count(region.size) * bits > std::int64_t{8} * std::ssize(region.states)) {
    return fail("the size of the region \"{}\" is {} × {} × {}, but its block data is too short for that",
                printable(region.name), region.size.x, region.size.y, region.size.z);
  }
  builder.begin_object(region.name);
  ByteReader longs(region.states);
  std::uint64_t word = 0;
  int bits_left = 0;
  return builder.add_grid(IVec3(region.corner - origin), region.size, [&] {
    std::uint64_t index = word;
    if (bits_left < bits) {
      const auto next = longs.big<std::uint64_t>();
      index |= next << bits_left;
      word = next >> (bits - bits_left);
      bits_left += 64;
    } else {
      word >>= bits;
    }
    bits_left -= bits;
    return swatch_at(*swatches, index & ((std::uint64_t{1} << bits) - 1));
  });
}

}  // namespace

Result<ModelFile> read_litematic(const Nbt& root, const Reading& reading) {
  std::vector<LitematicRegion> regions;
  WideBox box;
  TALUS_TRY(root["Regions"].for_each_field([&](std::string_view name, const Nbt& tag) -> Result<> {
    if (regions.size() == max_regions) return fail("it has more than the limit of {} regions", max_regions);
    return read_region(name, tag).transform([&](const LitematicRegion& region) {
      if (cell_count(region.size) == 0) return;
      regions.push_back(region);
      box = box.merged({region.corner, region.corner + WideVec3(region.size)});
    });
  }));
  const Result<IVec3> size = checked_sides(box.size());
  TALUS_TRY(size);
  ModelBuilder builder("litematic", reading);
  builder.file().size = *size;
  for (const LitematicRegion& region : regions) TALUS_TRY(add_region(region, box.min, builder));
  return builder.finish();
}

Result<ModelFile> read_structure(const Nbt& root, const Reading& reading) {
  const NbtFields fields(root);
  const std::optional<WideVec3> declared = read_triple(fields["size"]);
  if (!declared) return fail("the structure's size is not three numbers");
  const Result<IVec3> size = checked_sides(*declared);
  TALUS_TRY(size);
  // Shipwrecks come with several palettes to choose from.
  Nbt palette = fields["palette"];
  TALUS_TRY(fields["palettes"].for_each_item([&](const Nbt& choice) -> Result<> {
    if (!palette) palette = choice;
    return {};
  }));
  ModelBuilder builder("nbt", reading);
  builder.file().size = *size;
  const auto swatches = read_block_states(palette, builder);
  TALUS_TRY(swatches);
  TALUS_TRY(fields["blocks"].for_each_item([&](const Nbt& block) -> Result<> {
    const std::optional<WideVec3> place = read_triple(block["pos"]);
    if (!place || !WideBox{WideVec3(0), *declared}.contains(*place))
      return fail("a block lies outside the structure's size");
    return swatch_at(*swatches, block["state"].integer().value_or(-1)).and_then([&](int swatch) {
      return builder.add(IVec3(*place), swatch);
    });
  }));
  return builder.finish();
}

}  // namespace talus::formats
