#include "elements/water/painter.hpp"

#include "elements/water/flow_kernels.hpp"

namespace talus {
namespace {

int standing_fill(Pool pool, int y) {
  return std::clamp(pool.level() - (y - pool.detail().floor) * full_fill, 0, full_fill);
}

std::pair<int, int> heights_of(Pool pool, const Drop& drop) {
  const int low = std::clamp(static_cast<int>(std::floor(drop.bottom)), pool.detail().floor, pool.detail().ceiling - 1);
  return {low, std::clamp(static_cast<int>(std::ceil(drop.top)), low + 1, pool.detail().ceiling)};
}

}  // namespace

Voxel Painter::look_up(Voxel fluid, int levels) {
  last_fluid_ = fluid;
  last_voxels_ = &voxels_[fluid];
  Voxel& voxel = (*last_voxels_)[levels];
  if (voxel == air && levels > 0)
    voxel = world_.in_condition(fluid, {.lack = static_cast<std::uint8_t>(full_fill - levels)});
  return voxel;
}

void Painter::paint(Sheet& sheet) {
  Sheet::Pools& pools = sheet.pools;
  std::ranges::stable_sort(sheet.drops, {}, &Drop::slot);
  SlotSet due = find_pools(network_.law(), sheet, PoolTest::differs);
  if (!sheet.smeared && !network_.mixed() && sheet.drops.empty()) return paint_surface(sheet, due);
  for_each_pool(sheet, pools.used, [&](Pool pool) {
    const Sheet::Detail& detail = pool.detail();
    if (detail.airborne > 0 || detail.smear_high > detail.smear_low || detail.repaint != 0)
      due[pool.slot >> chunk_shift] |= 1U << (pool.slot & (chunk_edge - 1));
  });
  auto drop = sheet.drops.begin();
  for_each_pool(sheet, due, [&](Pool pool) {
    Sheet::Detail& detail = pool.detail();
    if (detail.sea > 0) pool.level() = std::min(detail.sea, pool.limit());
    if (network_.mixed() && pools.shown[pool.slot] == 0 && detail.airborne == 0) adopt_fluid_of_source(pool);
    if (detail.airborne > 0 || detail.smear_high > detail.smear_low) {
      const auto first = drop;
      while (drop != sheet.drops.end() && drop->slot == pool.slot) ++drop;
      paint_with_drops(pool, {first, drop});
    } else {
      paint_pool(pool, 0, 0);
    }
    pools.shown[pool.slot] = pool.level();
    detail.repaint = 0;
  });
  std::erase_if(sheet.drops, [](const Drop& landed) { return landed.levels == 0; });
  sheet.smeared = !sheet.drops.empty();
}

void Painter::paint_surface(Sheet& sheet, const SlotSet& due) {
  Sheet::Pools& pools = sheet.pools;
  std::vector<Placement>* placements = nullptr;
  int chunk_y = 0;
  int lowest = sheet.bounds.min.y;
  int highest = sheet.bounds.max.y - 1;
  for_each_pool(sheet, due, [&](Pool pool) {
    const int slot = pool.slot;
    if (pools.freedom[slot] == 0) pools.level[slot] = pool.detail().sea;
    const int level = pools.level[slot];
    const int shown = std::exchange(pools.shown[slot], level);
    for (int below = std::min(level, shown) & -full_fill; below < std::max(level, shown) && level != shown;
         below += full_fill) {
      const int y = pools.floor[slot] + below / full_fill;
      if (placements == nullptr || y >> chunk_shift != chunk_y) {
        chunk_y = y >> chunk_shift;
        placements = &batch_.placements(chunk_of(pool.cell(y)));
        placements->reserve(Sheet::slots);
      }
      placements->push_back({static_cast<std::uint16_t>((y & (chunk_edge - 1)) * chunk_rows + slot),
                             voxel_of(network_.usual_fluid(), std::clamp(level - below, 0, full_fill))});
      lowest = std::min(lowest, y);
      highest = std::max(highest, y);
    }
  });
  sheet.bounds.min.y = lowest;
  sheet.bounds.max.y = highest + 1;
}

void Painter::adopt_fluid_of_source(Pool pool) {
  int most = 0;
  network_.for_each_neighbour(pool, [&](Pool other, int side) {
    const int given = -Network::outlet(pool, other, side).moved;
    if (given <= most || other.sheet->pools.shown[other.slot] == 0) return;
    most = given;
    network_.set_fluid(pool, other.detail().fluid);
  });
}

void Painter::paint_pool(Pool pool, int skip_low, int skip_high) {
  const Sheet::Detail& detail = pool.detail();
  const int shown = pool.sheet->pools.shown[pool.slot];
  if (shown == pool.level() && detail.repaint == 0) return;
  const int low = detail.floor + (detail.repaint != 0 ? 0 : std::min(shown, pool.level()) / full_fill);
  const int high = detail.floor + (std::max(shown, pool.level()) + full_fill - 1) / full_fill;
  for (int y = low; y < high; ++y) {
    if (y < skip_low || y >= skip_high) batch_.set(pool.cell(y), voxel_of(detail.fluid, standing_fill(pool, y)));
  }
  IBox& bounds = pool.sheet->bounds;
  bounds.min.y = std::min(bounds.min.y, low);
  bounds.max.y = std::max(bounds.max.y, high);
}

bool Painter::spread_drops(Pool pool, std::span<const Drop> drops, int low) {
  for (const Drop& drop : drops) {
    const auto [bottom, top] = heights_of(pool, drop);
    const int cells = top - bottom;
    for (int i = 0; i < cells; ++i) fills_[bottom - low + i] += drop.levels / cells + (i < drop.levels % cells ? 1 : 0);
  }
  // Where drops overlap, what does not fit shows lower down, and only then higher up.
  for (std::size_t i = fills_.size(); i-- > 1;) {
    const int excess = std::max(fills_[i] - full_fill, 0);
    fills_[i] -= excess;
    fills_[i - 1] += excess;
  }
  int carried = 0;
  for (int i = 0; i < std::ssize(fills_) || (carried > 0 && low + i < pool.detail().ceiling); ++i) {
    if (i == std::ssize(fills_)) fills_.push_back(standing_fill(pool, low + i));
    carried += fills_[i];
    fills_[i] = std::min(carried, full_fill);
    carried -= fills_[i];
  }
  return carried == 0;
}

void Painter::paint_with_drops(Pool pool, std::span<Drop> drops) {
  Sheet::Detail& detail = pool.detail();
  int low = detail.smear_high > detail.smear_low ? detail.smear_low : detail.ceiling;
  int high = detail.smear_high > detail.smear_low ? detail.smear_high : detail.floor;
  for (const Drop& drop : drops) {
    low = std::min(low, heights_of(pool, drop).first);
    high = std::max(high, heights_of(pool, drop).second);
  }
  if (drops.size() > 1) low = std::min(low, std::max(pool.top_cell().y, high - 2 * detail.airborne / full_fill));
  const auto start_from_pool = [&] {
    fills_.clear();
    for (int y = low; y < high; ++y) fills_.push_back(standing_fill(pool, y));
  };
  start_from_pool();
  if (!spread_drops(pool, drops, low)) {
    for (Drop& drop : drops) pool.level() += std::exchange(drop.levels, 0);
    pool.add_airborne(-detail.airborne);
    start_from_pool();
  }
  high = low + static_cast<int>(fills_.size());
  paint_pool(pool, low, high);

  detail.smear_low = detail.smear_high = 0;
  for (int y = low; y < high; ++y) {
    const Voxel voxel = voxel_of(detail.fluid, fills_[y - low]);
    if (voxel != reader_.at(pool.cell(y))) batch_.set(pool.cell(y), voxel);
    if (fills_[y - low] == standing_fill(pool, y)) continue;
    if (detail.smear_high == detail.smear_low) detail.smear_low = y;
    detail.smear_high = y + 1;
  }
  pool.sheet->bounds = pool.sheet->bounds.merged({pool.cell(low), pool.cell(high - 1) + 1});
}

std::vector<Change> Painter::commit() {
  std::vector<Change> made;
  batch_.commit(world_, &made);
  return made;
}

}  // namespace talus
