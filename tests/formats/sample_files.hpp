#pragma once

#include <gtest/gtest.h>

#include <map>

#include "formats/bytes.hpp"
#include "formats/srgb.hpp"
#include "talus/core/compression.hpp"
#include "talus/formats/model_files.hpp"

// Files are spelled out here byte by byte, without the writers that are under test.
namespace talus::test {

using formats::Rgb;

template <class... Numbers>
std::string little(Numbers... numbers) {
  std::string bytes;
  formats::put_little(bytes, numbers...);
  return bytes;
}

template <class... Numbers>
std::string big(Numbers... numbers) {
  std::string bytes;
  formats::put_big(bytes, numbers...);
  return bytes;
}

inline std::string times(std::size_t count, const std::string& bytes) {
  std::string all;
  for (std::size_t i = 0; i < count; ++i) all += bytes;
  return all;
}

inline Result<ModelFile> read_bytes(const std::string& bytes, const ModelOptions& options = {},
                                    const std::string& rules = {}) {
  SourceFiles files{{{"model.bin", bytes}, {"model.toml", rules}}, true};
  return read_model("model.bin", options, &files);
}

inline std::string refusal(const std::string& bytes, const std::string& rules = {}) {
  const Result<ModelFile> file = read_bytes(bytes, {}, rules);
  return file ? "it was read" : file.error().message;
}

#define EXPECT_REFUSED(bytes, cause) EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, refusal(bytes))

using Place = std::array<int, 3>;
using Drawing = std::map<Place, std::string>;

/// Each cell's block, or else its colour in hexadecimal, from the corner of the tight box.
inline Drawing drawing_of(const VoxelModel& model) {
  Drawing drawing;
  for (const VoxelModel::Part& part : model.parts) {
    for (const ModelCell& cell : part.cells) {
      const IVec3 place = cell.place() - model.bounds.min;
      const Swatch& swatch = model.swatches[cell.swatch()];
      drawing[{place.x, place.y, place.z}] =
          swatch.block.empty() ? format_text("{:06x}", formats::to_rgb(swatch.look.color)) : swatch.block;
    }
  }
  return drawing;
}

inline Drawing drawing_of(const std::string& bytes) {
  const Result<ModelFile> file = read_bytes(bytes);
  EXPECT_TRUE(file) << file.error().message;
  return file ? drawing_of(file->model) : Drawing();
}

namespace vox {

using Dictionary = std::map<std::string, std::string>;

inline std::string sized(const std::string& bytes) { return little(static_cast<int>(bytes.size())) + bytes; }
inline std::string dictionary(const Dictionary& entries = {}) {
  std::string bytes = little(static_cast<int>(entries.size()));
  for (const auto& [key, value] : entries) bytes += sized(key) + sized(value);
  return bytes;
}
inline std::string chunk(const std::string& id, const std::string& bytes) {
  return id + little(static_cast<int>(bytes.size()), 0) + bytes;
}
inline std::string file(const std::string& chunks, int version = 150) {
  return "VOX " + little(version) + "MAIN" + little(0) + sized(chunks);
}

inline std::string model(const IVec3& size, const std::vector<std::array<std::uint8_t, 4>>& cells) {
  std::string bytes = little(static_cast<int>(cells.size()));
  for (const auto& cell : cells) bytes += little(cell);
  return chunk("SIZE", little(size)) + chunk("XYZI", bytes);
}
/// Colour index i is 0x0000ii.
inline std::string blues(int entries = 256) {
  std::string bytes;
  for (int i = 1; i <= entries; ++i) bytes += big(i % 256 << 8 | 0xFF);
  return chunk("RGBA", bytes);
}
inline std::string transform(int id, int child, const Dictionary& frame = {}, const Dictionary& attributes = {},
                             int layer = 0) {
  return chunk("nTRN", little(id) + dictionary(attributes) + little(child, -1, layer, 1) + dictionary(frame));
}
inline std::string group(int id, const std::vector<int>& children) {
  std::string bytes = little(id) + dictionary() + little(static_cast<int>(children.size()));
  for (const int child : children) bytes += little(child);
  return chunk("nGRP", bytes);
}
inline std::string shape(int id, int model) {
  return chunk("nSHP", little(id) + dictionary() + little(1, model) + dictionary());
}
inline std::string material(int index, const Dictionary& entries) {
  return chunk("MATL", little(index) + dictionary(entries));
}

}  // namespace vox

namespace nbt {

inline std::string text(const std::string& value) { return big(static_cast<std::uint16_t>(value.size())) + value; }
inline std::string tag(char type, const std::string& name, const std::string& payload) {
  return type + text(name) + payload;
}
inline std::string short_tag(const std::string& name, int value) {
  return tag(2, name, big(static_cast<std::int16_t>(value)));
}
inline std::string int_tag(const std::string& name, int value) { return tag(3, name, big(value)); }
inline std::string bytes_tag(const std::string& name, const std::string& bytes) {
  return tag(7, name, big(static_cast<int>(bytes.size())) + bytes);
}
inline std::string compound(const std::string& name, const std::string& fields) { return tag(10, name, fields + '\0'); }
inline std::string list(const std::string& name, char type, int count, const std::string& items) {
  return tag(9, name, type + big(count) + items);
}
inline std::string file(const std::string& fields) { return compress_as(Wrapper::gzip, compound("", fields)); }
inline std::string sides(const IVec3& size) {
  return short_tag("Width", size.x) + short_tag("Height", size.y) + short_tag("Length", size.z);
}
inline std::string state(const std::string& block) { return tag(8, "Name", text(block)) + '\0'; }

}  // namespace nbt

}  // namespace talus::test
