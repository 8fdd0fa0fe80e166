#include "formats/read/readers.hpp"

#include "formats/read/nbt.hpp"
#include "talus/core/compression.hpp"

namespace talus::formats {
namespace {

bool is_gzip(std::string_view head) { return head.starts_with("\x1F\x8B"); }
bool is_zlib(std::string_view head) {
  return head.starts_with('\x78') && head.size() > 1 && ByteReader(head).big<std::uint16_t>() % 31 == 0;
}
// A compound with a short name. A text that begins with an empty line has no zero byte.
bool is_plain_nbt(std::string_view head) { return head.starts_with(std::string_view("\x0A\0", 2)); }

// It has no signature, but a small version and then four flags.
bool is_qubicle(std::string_view head) {
  ByteReader in(head);
  const auto version = in.little<std::uint32_t>();
  std::uint32_t flags = 0;
  for (int i = 0; i < 4; ++i) flags |= in.little<std::uint32_t>();
  return head.size() >= 4 && version != 0 && (version & 0xF0F0F0F0) == 0 && flags <= 1;
}

}  // namespace

Reader reader_for(std::string_view head) {
  if (head.starts_with("VOX ")) return read_vox;
  if (head.starts_with("MTSM")) return read_luanti;
  if (is_gzip(head) || is_zlib(head) || is_plain_nbt(head)) return read_nbt;
  return is_qubicle(head) ? read_qubicle : nullptr;
}

Result<ModelFile> read_any(std::string_view bytes, const Reading& reading) {
  if (const Reader reader = reader_for(bytes)) return reader(bytes, reading);
  if (bytes.size() < 4) return fail("it is {}", bytes.empty() ? "empty" : "cut short, before its format can be told");
  if (bytes.starts_with('{'))
    return fail("it is JSON, not a model of voxels: `world` opens a level, and `scenery` shows a box model");
  return fail("it is not a model that can be read: those are .vox, .schem, .schematic, .litematic, .nbt, .qb and .mts");
}

Result<ModelFile> read_nbt(std::string_view bytes, const Reading& reading) {
  Result<std::string> inflated;
  if (is_gzip(bytes) || is_zlib(bytes)) {
    inflated = expand_from(is_gzip(bytes) ? Wrapper::gzip : Wrapper::zlib, bytes, max_model_bytes);
    TALUS_TRY(inflated);
    bytes = *inflated;
  }
  const Result<Nbt> parsed = Nbt::parse(bytes);
  TALUS_TRY(parsed);
  const Nbt inner = (*parsed)["Schematic"];
  const Nbt& root = inner.type == Nbt::compound ? inner : *parsed;
  const NbtFields fields(root);
  if (fields["Regions"].type == Nbt::compound) return read_litematic(root, reading);
  if (fields["size"].type == Nbt::list) return read_structure(root, reading);
  if (fields["Blocks"].type == Nbt::byte_array) return read_legacy(root, reading);
  if (fields["Width"]) return read_sponge(root, reading);
  return fail("it is NBT, but not a Sponge or legacy schematic, a litematic or a structure");
}

}  // namespace talus::formats
