#pragma once

#include <compare>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "talus/core/files.hpp"
#include "talus/world/chunk_map.hpp"
#include "talus/world/shape.hpp"

namespace talus {

inline constexpr int max_model_side = 1 << 16;  ///< Cells.
inline constexpr std::size_t max_model_voxels = std::size_t{1} << 25;
inline constexpr std::size_t max_model_swatches = 1 << 16;
inline constexpr std::size_t max_model_chunks = 1 << 17;  ///< That it may touch in a world.

/// Is told what long work is at, and how far along that is, from 0 to 1.
using Progress = std::function<void(std::string_view stage, double share)>;

/// What some cells of a model are made of.
struct Swatch {
  std::string material;
  Look look;
  std::string block;  ///< Its name in a block game, with any state.
  int index = 0;      ///< Its place in a .vox palette, as the artist saw it, from 1.
};

/// A place from 0 to 65,535 on each axis, and a swatch. Cells sort by y, then z, then x.
struct ModelCell {
  std::uint64_t bits = 0;

  static ModelCell of(const IVec3& place, std::size_t swatch) {
    const auto wide = [](int value) { return static_cast<std::uint64_t>(value); };
    return {wide(place.y) << 48 | wide(place.z) << 32 | wide(place.x) << 16 | swatch};
  }
  IVec3 place() const { return {bits >> 16 & 0xFFFF, bits >> 48, bits >> 32 & 0xFFFF}; }
  std::uint64_t key() const { return bits >> 16; }
  std::size_t swatch() const { return bits & 0xFFFF; }
  auto operator<=>(const ModelCell&) const = default;
};

/// Voxels apart from any world, with Y up and right-handed axes. Its memory is eight bytes for each.
struct VoxelModel {
  struct Part {
    std::string name;
    std::vector<ModelCell> cells;  ///< Sorted, and each in a place of its own.
  };

  std::vector<Swatch> swatches;
  std::vector<Part> parts;  ///< One, unless it was read as named objects.
  IBox bounds;              ///< Tight around the cells.
  double cell_size = 0.1;   ///< Metres that suit its format.

  std::size_t voxel_count() const;
  /// For each swatch, whether a cell has it.
  std::vector<bool> used_swatches() const;
};

using ModelLoader = std::function<Result<VoxelModel>(const std::string& path, SourceFiles& files)>;

/// Sorts in linear time. Of the cells in one place, the last stays.
void sort_cells(std::vector<ModelCell>& cells);

/// Each swatch's entry, which is added if it is used and new. `material`, unless empty, replaces those of the swatches.
Result<std::vector<Voxel>> add_swatches(const VoxelModel& model, const std::string& material, Palette& palette);

struct ChunkPlacements {
  IVec3 chunk;
  std::vector<Placement> placements;
};

/// Cells moved by `shift`, by chunk in CellOrder, without those whose swatch is air. Fails past `max_model_chunks`.
Result<std::vector<ChunkPlacements>> place_in_chunks(std::span<const ModelCell> cells, std::span<const Voxel> voxels,
                                                     const IVec3& shift);
ChunkMap chunks_from(std::span<const ChunkPlacements> chunks);

class World;
/// The terrain voxels of a shape.
Result<VoxelModel> copy_model(const World& world, const Shape& shape);

}  // namespace talus
