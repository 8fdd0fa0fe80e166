#pragma once

#include "gen/waters.hpp"
#include "talus/world/generator.hpp"

namespace talus::gen {

/// A chunk's voxels in `voxel_index` order: 0 for air, then the level's material ids, then its waters.
using Indices = std::array<std::uint8_t, chunk_volume>;
inline constexpr int first_water_index = material_ids + 1;

/// The height of the ground at a point, in metres.
double ground_at(const Program& program, const DVec2& position);

/// What the point nodes prove about every column.
HeightBounds terrain_bounds(const Program& program, double voxel_size);

/// The point nodes' work for one column of chunks, which all of its chunks share.
class TerrainColumn {
 public:
  /// `program` must outlive this.
  TerrainColumn(const Program& program, const IVec2& chunk_xz, double finest_voxel, int lod);

  /// Exact where the level is only ground.
  HeightBounds bounds() const { return bounds_; }
  void fill(int chunk_y, Indices& indices) const;
  const WaterColumn& waters() const { return waters_; }

 private:
  struct CoverPatch {
    std::size_t cover;
    int from_y;  // It reaches no lower.
    LayerBytes thickness;
  };

  void lay_covers(Columns& columns);
  void pour_waters(Columns& columns, double finest_voxel, int lod);

  const Program& program_;
  DVec2 origin_;  // The centre of the first column.
  double voxel_size_;
  int lowest_top_ = 0;
  int highest_top_ = 0;
  HeightBounds bounds_;
  alignas(64) std::array<float, chunk_rows> levels_{};
  std::vector<CoverPatch> patches_;
  WaterColumn waters_;
};

}  // namespace talus::gen
