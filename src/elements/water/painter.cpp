#include "elements/water/painter.hpp"

#include "elements/water/turn_kernels.hpp"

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

const Painter::Fills& Painter::fills_of(Voxel fluid) {
  if (last_fills_ != nullptr && fluid == last_fluid_) return *last_fills_;
  const auto [entry, is_new] = fills_by_fluid_.try_emplace(fluid);
  for (int levels = 1; levels <= full_fill && is_new && fluid != air; ++levels)
    entry->second[levels] = world_.in_condition(fluid, {.lack = static_cast<std::uint8_t>(full_fill - levels)});
  last_fluid_ = fluid;
  return *(last_fills_ = &entry->second);
}

void Painter::paint(Sheet& sheet) {
  Sheet::Pools& pools = sheet.pools;
  std::ranges::stable_sort(sheet.drops, {}, &Drop::slot);
  for (const Drop& drop : sheet.drops) Pool{&sheet, drop.slot}.mark_irregular();
  for_each_pool(sheet, find_pools(network_.law(), sheet, PoolTest::moved_sea),
                [](Pool pool) { pool.level() = std::min(pool.detail().sea, pool.limit()); });
  SlotSet irregular = network_.mixed() ? find_pools(network_.law(), sheet, PoolTest::newly_wet) : SlotSet();
  for (int z = 0; z < chunk_edge; ++z) irregular[z] |= std::exchange(pools.irregular[z], 0) & pools.used[z];
  auto drop = sheet.drops.begin();
  for_each_pool(sheet, irregular, [&](Pool pool) {
    Sheet::Detail& detail = pool.detail();
    if (detail.sea > 0) pool.level() = std::min(detail.sea, pool.limit());
    if (network_.mixed() && pools.shown[pool.slot] == 0 && detail.airborne == 0) adopt_fluid_of_source(pool);
    const auto first = drop;
    while (drop != sheet.drops.end() && drop->slot == pool.slot) ++drop;
    if (first != drop || detail.smear_high > detail.smear_low) {
      paint_with_drops(pool, {first, drop});
      if (detail.smear_high > detail.smear_low) pool.mark_irregular();
    } else {
      paint_pool(pool, 0, 0);
    }
    pools.shown[pool.slot] = pool.level();
    detail.repaint = 0;
  });
  std::erase_if(sheet.drops, [](const Drop& landed) { return landed.levels == 0; });
  paint_surface(sheet);
}

void Painter::paint_surface(Sheet& sheet) {
  Sheet::Pools& pools = sheet.pools;
  SurfaceChanges changes;
  const auto paint_chunk = [&](int chunk_y) {
    find_surface_changes(sheet, chunk_y, changes);
    if (changes.placements.empty()) return;
    if (network_.mixed()) {
      for (auto& [index, voxel] : changes.placements)
        voxel = voxel_of(pools.details[index % Sheet::slots].fluid, voxel);
    } else {
      const Fills& fills = fills_of(network_.usual_fluid());
      for (Placement& placement : changes.placements) placement.voxel = fills[placement.voxel];
    }
    batch_.add(chunk_of(sheet.origin) + IVec3(0, chunk_y, 0), std::exchange(changes.placements, {}));
  };
  // Nearly always they are all in one chunk, and the first try shows whether they are.
  const int likely = sheet.bounds.min.y >> chunk_shift;
  paint_chunk(likely);
  if (changes.lowest > changes.highest) return;
  for (int y = changes.lowest >> chunk_shift; y <= changes.highest >> chunk_shift; ++y) {
    if (y != likely) paint_chunk(y);
  }
  pools.shown = pools.level;
  sheet.bounds.min.y = std::min(sheet.bounds.min.y, changes.lowest);
  sheet.bounds.max.y = std::max(sheet.bounds.max.y, changes.highest + 1);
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
