#include "mesh/fluid_cells.hpp"

#include <algorithm>

namespace talus {
namespace {

// A little fluid in mid-air is a drop, not a flake.
constexpr int least_falling_height = 20;

}  // namespace

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): clearing 60 KiB would take as long as the rest.
FluidCells::FluidCells(const Neighbourhood& around, const Palette& palette, int bottom, int top) {
  gather_rows(around, palette, bottom - 2, top + 2);
  for (int y = bottom - 1; y <= top; ++y) {
    for (int z = -1; z <= chunk_edge; ++z) {
      for (std::uint64_t bits = fluid_row(y, z) & ~fluid_row(y + 1, z); bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        const IVec3 cell(bit - 1, y, z);
        const int fill = palette[around[chunk_of(cell)]->at(within_chunk(cell))].condition.fill();
        const bool falling = ((air_row(y - 1, z) >> bit) & 1) != 0;
        heights_[index(y, z) * side + bit] = falling ? std::max(fill, least_falling_height) : fill;
      }
    }
  }
}

void FluidCells::gather_rows(const Neighbourhood& around, const Palette& palette, int bottom, int top) {
  std::vector<Mask> found;
  found.reserve(around.chunks.size());
  std::array<const Mask*, 27> fluids{};
  std::array<const Mask*, 27> solids{};
  fluids.fill(&Mask::none());
  solids.fill(&Mask::none());
  for_each_cell(chunks_of({{-1, bottom, -1}, {chunk_edge + 1, top, chunk_edge + 1}}), [&](const IVec3& offset) {
    const Chunk* chunk = around[offset];
    if (chunk == nullptr) return;
    solids[Neighbourhood::index(offset)] = &chunk->solid();
    if (chunk->may_hold_passable())
      fluids[Neighbourhood::index(offset)] = &found.emplace_back(fluid_voxels(*chunk, palette));
  });
  for (int y = bottom; y < top; ++y) {
    for (int z = -1; z <= chunk_edge; ++z) {
      const int middle = Neighbourhood::index(chunk_of({0, y, z}));
      const int row = row_index(y & (chunk_edge - 1), z & (chunk_edge - 1));
      const auto joined = [&](const std::array<const Mask*, 27>& masks) {
        return masks[middle - 1]->rows[row] >> 31 | std::uint64_t{masks[middle]->rows[row]} << 1 |
               std::uint64_t{masks[middle + 1]->rows[row] & 1} << 33;
      };
      fluid_[index(y, z)] = joined(fluids);
      solid_[index(y, z)] = joined(solids);
    }
  }
}

}  // namespace talus
