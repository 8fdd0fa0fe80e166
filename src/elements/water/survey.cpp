#include "elements/water/survey.hpp"

#include "elements/masks.hpp"

namespace talus {
namespace {

// Bit y, for the column of a chunk that a cell is in.
std::uint32_t column_bits(const Mask& mask, const IVec3& cell) {
  const IVec3 local = within_chunk(cell);
  std::uint32_t bits = 0;
  for (int y = chunk_edge - 1; y >= 0; --y) bits = bits << 1 | ((mask.rows[row_index(y, local.z)] >> local.x) & 1U);
  return bits;
}

}  // namespace

std::uint32_t Survey::blocked_bits(IVec3 cell) {
  const Chunk& chunk = reader_.chunk(chunk_of(cell));
  if (chunk.empty()) return 0;
  if (only_fluids_pass_ && chunk.is_uniform()) return chunk.solid().rows[0];
  if (only_fluids_pass_) return column_bits(chunk.solid(), cell);
  std::uint32_t bits = 0;
  cell.y &= -chunk_edge;
  for (int y = 0; y < chunk_edge; ++y)
    bits |= (reader_.filled(cell + one_up * y) && reader_.blocked(cell + one_up * y) ? 1U : 0U) << y;
  return bits;
}

Gap Survey::gap_at(const IVec3& cell) {
  Gap gap{floor_under(cell), ceiling_over(cell)};
  read_fluid(cell, gap);
  gap.sea = sea_in(cell, gap);
  return gap;
}

int Survey::floor_under(IVec3 cell) {
  const int lowest = std::max(Gap::slab_floor(cell.y), reader_.world().limits().min.y);
  const int occupied = std::max(lowest, reader_.world().occupied_bounds().min.y);
  cell.y = std::min(cell.y, sky_over(cell));
  for (--cell.y; cell.y >= occupied; cell.y = (cell.y & -chunk_edge) - 1) {
    const std::uint32_t below = blocked_bits(cell) & row_bits(0, within_chunk(cell).y + 1);
    if (below != 0) return (cell.y & -chunk_edge) + std::bit_width(below);
  }
  return lowest;
}

int Survey::ceiling_over(IVec3 cell) {
  const int highest = std::min(Gap::slab_floor(cell.y) + 2 * Gap::half_slab, reader_.world().limits().max.y);
  const int sky = std::min(sky_over(cell), highest);
  for (++cell.y; cell.y < sky; cell.y = (cell.y & -chunk_edge) + chunk_edge) {
    const std::uint32_t above = blocked_bits(cell) >> within_chunk(cell).y;
    if (above != 0) return cell.y + std::countr_zero(above);
  }
  return highest;
}

int Survey::sky_over(const IVec3& cell) {
  const int floor = Gap::slab_floor(cell.y);
  IVec3 chunk = chunk_of({cell.x, floor, cell.z});
  if (last_sky_ != nullptr && last_sky_->first == chunk) return last_sky_->second;
  const auto [known, is_new] = skies_.try_emplace(chunk, floor);
  last_sky_ = &*known;
  if (!is_new) return known->second;
  const World& world = reader_.world();
  const IBox occupied = chunks_of(world.occupied_bounds());
  const int lowest = std::max(chunk.y, occupied.min.y);
  const int generated_below = world.generated()->column({chunk.x, chunk.z}).air_from;
  // Chunks are not generated only to learn that they are not empty: deep down, that would be a great many.
  for (chunk.y = std::min(chunk.y + 2 * Gap::half_slab / chunk_edge, occupied.max.y) - 1; chunk.y >= lowest;
       --chunk.y) {
    if (chunk.y * chunk_edge < generated_below || world.edited_chunks().find(chunk) != nullptr)
      return known->second = (chunk.y + 1) * chunk_edge;
  }
  return floor;
}

void Survey::read_fluid(IVec3 cell, Gap& gap) {
  const Palette& palette = reader_.world().palette();
  // At the bottom of a slab there may be nothing to stand on.
  const IVec3 under(cell.x, gap.floor - 1, cell.z);
  bool standing = reader_.filled(under) || reader_.blocked(under);
  std::uint32_t wet = 0;  // Within a gap, all that is filled is fluid.
  int wet_from = gap.floor - 2 * chunk_edge;
  const int end = std::min(gap.ceiling, sky_over(cell));
  for (cell.y = std::max(gap.floor, reader_.world().occupied_bounds().min.y); cell.y < end; ++cell.y) {
    const Chunk& chunk = reader_.chunk(chunk_of(cell));
    if (cell.y >= wet_from + chunk_edge) {
      wet_from = cell.y & -chunk_edge;
      wet = chunk.may_hold_passable() ? column_bits(chunk.filled(), cell) : 0;
    }
    const std::uint32_t ahead = wet >> (cell.y - wet_from);
    if ((ahead & 1) == 0) {
      cell.y = ahead == 0 ? wet_from + chunk_edge - 1 : cell.y + std::countr_zero(ahead) - 1;
      continue;
    }
    const Voxel voxel = chunk.at(within_chunk(cell));
    const int fill = palette[voxel].condition.fill();
    auto fluid = std::ranges::find(gap.fluids, palette.sound(voxel), &std::pair<Voxel, int>::first);
    if (fluid == gap.fluids.end()) fluid = gap.fluids.emplace(fluid, palette.sound(voxel), 0);
    fluid->second += fill;

    standing = standing && gap.level == (cell.y - gap.floor) * full_fill;
    if (standing) {
      gap.level += fill;
      continue;
    }
    if (gap.drops.empty() || gap.drops.back().top != cell.y) gap.drops.push_back({static_cast<double>(cell.y)});
    gap.drops.back().top = cell.y + 1;
    gap.drops.back().levels += fill;
  }
}

int Survey::sea_in(IVec3 cell, const Gap& gap) {
  GeneratedChunks& generated = *reader_.world().generated();
  const std::optional<int> sea_level = generated.generator().sea_level();
  if (!sea_level || *sea_level <= gap.floor || *sea_level > gap.ceiling) return 0;
  cell.y = *sea_level - 1;
  const auto was_fluid = [&](const IVec3& at) {
    return reader_.world().palette().material(generated.chunk(chunk_of(at))->at(within_chunk(at))).fluid;
  };
  // A pit in reclaimed land was sea once, but is dry now.
  const bool is_sea = reader_.fill(cell) == full_fill && was_fluid(cell) && !was_fluid(cell + one_up);
  return is_sea ? (*sea_level - gap.floor) * full_fill : 0;
}

}  // namespace talus
