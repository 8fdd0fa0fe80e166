// WorldEdit's formats: Sponge's .schem, and MCEdit's older .schematic.

#include "formats/read/model_builder.hpp"
#include "formats/read/nbt.hpp"

namespace talus::formats {
namespace {

Result<IVec3> schematic_size(const NbtFields& fields) {
  WideVec3 size;
  int axis = 0;
  for (const char* key : {"Width", "Height", "Length"}) {
    const std::optional<std::int64_t> side = fields[key].integer();
    if (!side) return fail("the schematic has no {}", key);
    size[axis++] = fields[key].type == Nbt::int16 ? *side & 0xFFFF : *side;
  }
  return checked_grid(size);
}

Result<> check_block_count(std::string_view blocks, const IVec3& size) {
  if (std::ssize(blocks) >= cell_count(size)) return {};
  return fail("its size is {} × {} × {}, but it has data for at most {} blocks", size.x, size.y, size.z, blocks.size());
}

int nibble(std::string_view bytes, std::size_t index, bool high_first) {
  const bool high = (index % 2 == 0) == high_first;
  return index / 2 < bytes.size() ? static_cast<std::uint8_t>(bytes[index / 2]) >> (high ? 4 : 0) & 15 : 0;
}

}  // namespace

Result<ModelFile> read_sponge(const Nbt& root, const Reading& reading) {
  constexpr int undefined = -2;
  constexpr std::int64_t max_index = 1 << 20;
  const NbtFields fields(root);
  if (const std::int64_t version = fields["Version"].integer().value_or(1); version < 1 || version > 3)
    return fail("it is a Sponge schematic of version {}, and only 1 to 3 can be read", version);
  const Result<IVec3> size = schematic_size(fields);
  TALUS_TRY(size);
  ModelBuilder builder("schem", reading);
  builder.file().size = *size;
  const bool is_nested = fields["Blocks"].type == Nbt::compound;
  // Version 3 may hold only biomes or entities.
  if (!is_nested && fields["Version"].integer() == 3 && !fields["BlockData"]) return builder.finish();

  std::vector<int> swatches;
  const Nbt palette = is_nested ? fields["Blocks"]["Palette"] : fields["Palette"];
  TALUS_TRY(palette.for_each_field([&](std::string_view name, const Nbt& value) -> Result<> {
    const std::int64_t index = value.integer().value_or(-1);
    if (index < 0 || index >= max_index)
      return fail("the palette gives {} an index beyond 0 to {}", printable(name), max_index - 1);
    if (std::ssize(swatches) <= index) swatches.resize(index + 1, undefined);
    return builder.block(name).transform([&](int swatch) { swatches[index] = swatch; });
  }));

  ByteReader data((is_nested ? fields["Blocks"]["Data"] : fields["BlockData"]).array(Nbt::byte_array));
  TALUS_TRY(check_block_count(data.rest(), *size));
  TALUS_TRY(builder.add_grid(IVec3(0), *size, [&]() -> Result<int> {
    std::uint64_t index = 0;
    std::uint64_t byte = 0x80;
    for (int shift = 0; byte >= 0x80 && shift < 35; shift += 7)
      index |= ((byte = data.little<std::uint8_t>()) & 0x7F) << shift;
    if (!data.ok()) return fail("its block data is cut short");
    // Without a palette, version 1 numbers blocks as the old game did.
    if (!palette && index < 1 << 16)
      return builder.block(reading.rules.legacy_block(static_cast<int>(index >> 4), static_cast<int>(index & 15)));
    if (byte >= 0x80 || index >= swatches.size() || swatches[index] == undefined)
      return fail("block {} is not in its palette", index);
    return swatches[index];
  }));
  return builder.finish();
}

Result<ModelFile> read_legacy(const Nbt& root, const Reading& reading) {
  constexpr int unseen = -2;
  const NbtFields fields(root);
  const Result<IVec3> size = schematic_size(fields);
  TALUS_TRY(size);
  const std::string_view blocks = fields["Blocks"].array(Nbt::byte_array);
  const std::string_view data = fields["Data"].array(Nbt::byte_array);
  const std::string_view packed_high = fields["AddBlocks"].array(Nbt::byte_array);
  const std::string_view high = fields["Add"].array(Nbt::byte_array);
  TALUS_TRY(check_block_count(blocks, *size));
  // Mods number their blocks anew in each world, so some tools add the names.
  std::map<std::int64_t, std::string_view> names;
  const Nbt mapping = fields["SchematicaMapping"];
  TALUS_TRY(mapping.for_each_field([&](std::string_view name, const Nbt& id) -> Result<> {
    if (id.integer() > 255 && id.integer() < 4096) names[*id.integer()] = name;
    return {};
  }));

  ModelBuilder builder("schematic", reading);
  builder.file().size = *size;
  std::vector<int> swatches(4096 * 16, unseen);
  std::size_t next = 0;
  TALUS_TRY(builder.add_grid(IVec3(0), *size, [&]() -> Result<int> {
    const std::size_t i = next++;
    // WorldEdit puts the first block of a pair in the low half of its byte, and Schematica in the high.
    const int extra = i < high.size() ? high[i] & 15 : nibble(packed_high, i, static_cast<bool>(mapping));
    const int id = static_cast<std::uint8_t>(blocks[i]) | extra << 8;
    const int variant = i < data.size() ? data[i] & 15 : 0;
    int& swatch = swatches[id * 16 + variant];
    if (swatch != unseen) return swatch;
    return builder
        .block(id == 0              ? "air"
               : names.contains(id) ? std::string(names[id])
                                    : reading.rules.legacy_block(id, variant))
        .transform([&](int found) { return swatch = found; });
  }));
  return builder.finish();
}

}  // namespace talus::formats
