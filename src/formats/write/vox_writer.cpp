#include "formats/vox_materials.hpp"
#include "formats/write/vox_palette.hpp"

namespace talus::formats {
namespace {

constexpr int tile_side = 256;

// One model of the file.
struct VoxTile {
  IVec3 size{1};
  std::string cells;
};

class VoxChunks {
 public:
  using Dictionary = std::map<std::string, std::string>;

  template <class... Fields>
  void add(std::string_view id, const Fields&... fields) {
    std::string contents;
    (put(contents, fields), ...);
    bytes_ += id;
    put_little(bytes_, static_cast<std::uint32_t>(contents.size()), 0);
    bytes_ += contents;
  }

  std::string finish() const {
    std::string file = "VOX ";
    put_little(file, 150);
    file += "MAIN";
    put_little(file, 0, static_cast<std::uint32_t>(bytes_.size()));
    return file + bytes_;
  }

 private:
  static void put(std::string& to, std::integral auto number) { put_little(to, static_cast<std::int32_t>(number)); }
  static void put(std::string& to, const std::string& bytes) { to += bytes; }
  static void put(std::string& to, const Dictionary& dictionary) {
    put(to, dictionary.size());
    for (const auto& [key, value] : dictionary) {
      for (const std::string& text : {key, value}) {
        put(to, text.size());
        to += text;
      }
    }
  }

  std::string bytes_;
};

}  // namespace

Result<std::string> write_vox(Writing& writing) {
  const VoxPalette palette = choose_vox_palette(writing);
  const IBox& bounds = writing.model.bounds;
  std::map<IVec3, VoxTile, CellOrder> tiles;
  for (const ModelCell& cell : writing.cells()) {
    const IVec3 place(cell.place().x - bounds.min.x, bounds.max.z - 1 - cell.place().z, cell.place().y - bounds.min.y);
    VoxTile& tile = tiles[place / tile_side];
    tile.size = glm::max(tile.size, place % tile_side + 1);
    put_little(tile.cells, glm::vec<3, std::uint8_t>(place % tile_side), palette.index_of[cell.swatch()]);
  }
  if (tiles.empty()) tiles[IVec3(0)] = {};

  const VoxChunks::Dictionary none;
  VoxChunks chunks;
  std::string children;
  for (const auto& [position, tile] : tiles) {
    writing.report(children.size() / 4, tiles.size());
    chunks.add("SIZE", tile.size.x, tile.size.y, tile.size.z);
    chunks.add("XYZI", tile.cells.size() / 4, tile.cells);
    put_little(children, static_cast<std::int32_t>(2 + children.size() / 2));
  }
  chunks.add("nTRN", 0, none, 1, -1, -1, 1, none);
  chunks.add("nGRP", 1, none, tiles.size(), children);
  int model = 0;
  for (const auto& [position, tile] : tiles) {
    // The whole stands on the editor's floor, in the middle.
    const IVec3 pivot = position * tile_side + tile.size / 2 - IVec3(bounds.size().x / 2, bounds.size().z / 2, 0);
    const VoxChunks::Dictionary frame{{"_t", format_text("{} {} {}", pivot.x, pivot.y, pivot.z)}};
    chunks.add("nTRN", 2 + 2 * model, none, 3 + 2 * model, -1, 0, 1, frame);
    chunks.add("nSHP", 3 + 2 * model, none, 1, model, none);
    ++model;
  }
  chunks.add("LAYR", 0, none, -1);

  std::string colors;
  for (int index = 1; index <= 256; ++index) {
    const std::optional<Swatch>& entry = palette.entries[index % 256];
    put_big(colors, (entry ? to_rgb(entry->look.color) : Rgb{0x4B4B4B}) << 8 | 0xFF);
  }
  chunks.add("RGBA", colors);
  for (int index = 1; index < 256; ++index) {
    if (palette.entries[index]) chunks.add("MATL", index, describe_vox_material(*palette.entries[index]));
  }
  return chunks.finish();
}

}  // namespace talus::formats
