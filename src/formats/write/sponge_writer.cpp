#include <algorithm>
#include <utility>

#include "formats/read/nbt.hpp"
#include "formats/write/writers.hpp"
#include "talus/core/compression.hpp"
#include "talus/formats/model_files.hpp"

namespace talus::formats {
namespace {

constexpr std::int32_t sponge_version = 2;   // The one that most tools read.
constexpr std::int32_t game_version = 3465;  // Minecraft 1.20.1.

void begin_tag(std::string& bytes, Nbt::Type type, std::string_view name) {
  put_big(bytes, static_cast<std::uint8_t>(type), static_cast<std::uint16_t>(name.size()));
  bytes += name;
}

template <class Number>
void put_tag(std::string& bytes, std::string_view name, Number value) {
  begin_tag(bytes, sizeof value == 2 ? Nbt::int16 : Nbt::int32, name);
  put_big(bytes, value);
}

// A block that would flow, fall, burn up or explode stands only for its own material.
const Rules::Paint& nearest_paint(const std::vector<Rules::Paint>& paints, const Swatch& swatch) {
  // Brick is what a colour is when nothing says otherwise, so there the colour matters more.
  const int other_material = swatch.material == "brick" ? 3000 : 60000;
  constexpr std::array<std::string_view, 4> lively{"water", "sand", "tnt", "glass"};
  const Rgb color = to_rgb(swatch.look.color);
  return *std::ranges::min_element(paints, {}, [&](const Rules::Paint& paint) {
    const bool is_lively =
        std::ranges::contains(lively, paint.material) || std::ranges::contains(lively, swatch.material);
    return difference(color, paint.color) + (paint.material == swatch.material ? 0
                                             : is_lively                       ? 1 << 20
                                                                               : other_material);
  });
}

}  // namespace

Result<std::string> write_sponge(Writing& writing) {
  const IBox& bounds = writing.model.bounds;
  const IVec3 size = bounds.size();
  const std::int64_t count = std::int64_t{size.x} * size.y * size.z;
  if (max_component(size) > 0xFFFF || count > std::int64_t{max_model_bytes} / 2) {
    return fail(
        "a .schem holds every cell of its box, and {} × {} × {} is past the limit of 65,535 a side and {} cells",
        size.x, size.y, size.z, max_model_bytes / 2);
  }

  const std::vector<Rules::Paint> paints = writing.rules.paints();
  std::map<std::string, std::int32_t> palette{{"minecraft:air", 0}};
  std::vector<std::int32_t> index_of(writing.model.swatches.size());
  std::size_t painted = 0;
  std::string data;
  std::int64_t written = 0;
  for (const ModelCell& cell : writing.cells()) {
    std::int32_t& index = index_of[cell.swatch()];
    if (index == 0) {
      const Swatch& swatch = writing.model.swatches[cell.swatch()];
      const bool is_block = !swatch.block.empty();
      painted += is_block ? 0 : 1;
      index = palette.try_emplace(is_block ? swatch.block : nearest_paint(paints, swatch).block, palette.size())
                  .first->second;
    }
    const IVec3 place = cell.place() - bounds.min;
    const std::int64_t at = (std::int64_t{place.y} * size.z + place.z) * size.x + place.x;
    data.append(at - std::exchange(written, at + 1), '\0');
    auto rest = static_cast<std::uint32_t>(index);
    for (; rest >= 0x80; rest >>= 7) data += static_cast<char>(rest | 0x80);
    data += static_cast<char>(rest);
  }
  data.append(count - written, '\0');
  if (painted > 0)
    writing.warnings.push_back(format_text("{} colours or materials became the nearest Minecraft blocks", painted));

  std::string bytes;
  begin_tag(bytes, Nbt::compound, "Schematic");
  put_tag(bytes, "Version", sponge_version);
  put_tag(bytes, "DataVersion", game_version);
  for (int axis = 0; axis < 3; ++axis)
    put_tag(bytes, std::array{"Width", "Height", "Length"}[axis], static_cast<std::uint16_t>(size[axis]));
  begin_tag(bytes, Nbt::int_array, "Offset");
  put_big(bytes, 3, 0, 0, 0);
  put_tag(bytes, "PaletteMax", static_cast<std::int32_t>(palette.size()));
  begin_tag(bytes, Nbt::compound, "Palette");
  for (const auto& [name, index] : palette) put_tag(bytes, name, index);
  bytes += '\0';
  begin_tag(bytes, Nbt::byte_array, "BlockData");
  put_big(bytes, static_cast<std::int32_t>(data.size()));
  bytes += data + '\0';
  writing.report(1, 2);
  return compress_as(Wrapper::gzip, bytes);
}

}  // namespace talus::formats
