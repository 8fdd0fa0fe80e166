#pragma once

#include <map>
#include <vector>

#include "elements/context.hpp"
#include "elements/reader.hpp"
#include "elements/water/sheet.hpp"

namespace talus {

/// A gap in a column of voxels, and the fluid that the world shows in it.
struct Gap {
  /// No gap crosses an odd multiple of this height, which bounds the search for a floor.
  static constexpr int half_slab = 4096;
  static constexpr int slab_floor(int y) { return ((y + half_slab) & -(2 * half_slab)) - half_slab; }

  int floor = 0;
  int ceiling = 0;
  int level = 0;  ///< Standing on the floor.
  std::vector<Drop> drops;
  std::vector<std::pair<Voxel, int>> fluids;  ///< Levels, by sound voxel.
  int sea = 0;                                ///< The levels that the sea keeps in it, if it is sea.
};

/// Finds gaps in the terrain, which must not change while it exists.
class Survey {
 public:
  explicit Survey(const ElementContext& context)
      : reader_(context.world), only_fluids_pass_(context.only_fluids_pass) {}

  Reader& reader() { return reader_; }
  /// The gap around a cell that is not blocked.
  Gap gap_at(const IVec3& cell);

 private:
  /// Bit y, for the column of a chunk that a cell is in.
  std::uint32_t blocked_bits(IVec3 cell);
  int floor_under(IVec3 cell);
  int ceiling_over(IVec3 cell);
  /// The height from which the rest of the cell's slab is air, all over its chunk column.
  int sky_over(const IVec3& cell);
  void read_fluid(IVec3 cell, Gap& gap);
  int sea_in(IVec3 cell, const Gap& gap);

  Reader reader_;
  bool only_fluids_pass_;
  std::map<IVec3, int, CellOrder> skies_;
  const std::pair<const IVec3, int>* last_sky_ = nullptr;
};

}  // namespace talus
