#pragma once

#include <cstdint>
#include <optional>

#include "talus/world/chunk.hpp"

namespace talus {

/// What is proved about a range of heights without generating it. Heights are voxels of the detail level in question.
struct HeightBounds {
  static constexpr int endless = 1 << 30;

  int solid_below = -endless;  ///< Every voxel with a smaller y is solid.
  int air_from = endless;      ///< Every voxel with this y or a greater one is air.
};

/// The untouched world, as a pure function of position. Any number of threads call it at once.
/// Detail level `lod` has voxels of voxel size · 2^lod; the simulation uses only level 0.
class Generator {
 public:
  virtual ~Generator() = default;

  virtual ChunkRef generate(const IVec3& chunk, int lod) const = 0;
  /// Bounds for the column of chunks at (x, z). The tighter they are, the fewer chunks are generated.
  virtual HeightBounds column(const IVec2& chunk_xz, int lod) const = 0;
  /// Bounds that hold in every column, at level 0.
  virtual HeightBounds everywhere() const = 0;
  /// False only if it makes no fluid anywhere.
  virtual bool has_fluid() const { return true; }
  /// The y of the first voxel above the sea, at level 0, if there is a sea. A column is sea, and so an endless source,
  /// where its generated fluid ends exactly there. Generated fluid fills its voxels and is at rest.
  virtual std::optional<int> sea_level() const { return std::nullopt; }
  /// The eye of a player who starts here, 1.62 m above the feet.
  virtual Viewpoint start() const = 0;
  /// Identifies the level's contents and seed, for the state hash.
  virtual std::uint64_t digest() const = 0;
};

}  // namespace talus
