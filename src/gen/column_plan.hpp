#pragma once

#include "gen/point/tape_column.hpp"
#include "gen/raster.hpp"
#include "gen/solids.hpp"
#include "gen/waters.hpp"

namespace talus::gen {

/// All that the chunks of one column share, at one level of detail.
class ColumnPlan {
 public:
  /// `level` and `solids` must outlive it. `voxel_size` is that of level 0.
  ColumnPlan(const LevelData& level, const Solids& solids, const IVec2& chunk_xz, double voxel_size, int lod);

  const HeightBounds& bounds() const { return bounds_; }
  /// Point nodes, then ops, then fluids, then models.
  ChunkRef generate(int chunk_y) const;

 private:
  /// What the nearest ribbons do to each column of a `TapeColumn`'s grid.
  struct Ribbons {
    GridInputs inputs;
    GridValues river_level;
  };
  /// The ops of some voxels.
  struct Drawing {
    std::vector<VoxelOp> ops;
    std::vector<Op> stamps;
    std::vector<Op> blended;  ///< All ops but stamps, if any of them has a fillet.
  };

  ColumnPlan(const LevelData& level, const Solids& solids, const IVec2& chunk_xz, double voxel_size, int lod,
             const Ribbons& ribbons);
  static Ribbons lay_ribbons(const LevelData& level, const IVec2& chunk_xz, double size);
  void pour_waters(double voxel_size, int lod, const GridValues& river_level);
  Drawing drawing_in(const IBox& voxels) const;
  void draw_fillets(const IVec3& chunk, std::span<const Op> ops, Indices& indices) const;

  const LevelData& level_;
  const Solids& solids_;
  IVec2 chunk_xz_;
  double size_;  // Of a voxel.
  TapeColumn tape_;
  WaterColumn waters_;
  Drawing drawing_;  // Empty in a level with ops at any height, where each chunk finds its own.
  HeightBounds bounds_;
};

/// Whether no material of a level is a fluid or air, but for some ids.
bool is_all_solid(const LevelData& level, const std::bitset<material_ids>& ignored = {});

}  // namespace talus::gen
