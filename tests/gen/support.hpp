#pragma once

#include <gtest/gtest.h>

#include <unordered_map>

#include "support/scratch_folder.hpp"
#include "talus/gen/level.hpp"

namespace talus {

using test::ScratchFolder;

/// An open level, read voxel by voxel.
struct OpenLevel {
  OpenLevel(const std::string& name, double size, std::uint64_t seed = 0, int detail = 0)
      : voxel_size(size * (1 << detail)), lod(detail) {
    auto opened = open_level(name, palette, size, seed, {.warnings = &warnings});
    if (!opened) throw std::runtime_error(opened.error().message);
    generator = *opened;
  }

  const Chunk& chunk(const IVec3& position) {
    ChunkRef& found = chunks[position];
    if (!found) found = generator->generate(position, lod);
    return *found;
  }
  Voxel voxel(const IVec3& cell) { return chunk(chunk_of(cell)).at(within_chunk(cell)); }
  const std::string& material_at(const DVec3& metres) {
    return palette.material(voxel(voxel_at(metres, voxel_size))).name;
  }
  int count(const IBox& cells) {
    int filled = 0;
    for_each_cell(cells, [&](const IVec3& cell) { filled += voxel(cell) != air ? 1 : 0; });
    return filled;
  }
  /// The y above the highest voxel of a column.
  int top(int x, int z) {
    int y = generator->column({x >> chunk_shift, z >> chunk_shift}, lod).air_from;
    while (voxel({x, y - 1, z}) == air) --y;
    return y;
  }

  double voxel_size;
  int lod;
  Palette palette{MaterialTable::built_in()};
  std::vector<std::string> warnings;
  std::shared_ptr<const Level> generator;
  std::unordered_map<IVec3, ChunkRef, CellHash> chunks;
};

/// A level file with these members besides its `lod`.
inline std::string level_with(std::string_view members) {
  return format_text(
      R"({{"lod": {{"max_level": 4, "top_radius": 2, "top_y": [-1, 0], "split_k": 2, "merge_k": 3}}, {}}})", members);
}

inline OpenLevel open_text(std::string_view text, double voxel_size = 0.1, std::uint64_t seed = 0) {
  return {ScratchFolder().write("level.json", text), voxel_size, seed};
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// Independent of colours, and of where entries are in the palette.
inline std::uint64_t digest_of(const Chunk& chunk, const Palette& palette) {
  Hasher hasher;
  hasher(chunk.filled());
  for (const Voxel entry : chunk.entries()) hasher.text(palette.material(entry).name);
  for (const Mask& plane : chunk.planes()) hasher(plane);
  return hasher.digest();
}

}  // namespace talus
