#include "elements/water/network.hpp"

#include <limits>

#include "elements/masks.hpp"

namespace talus {
namespace {

constexpr float endless_depth = std::numeric_limits<float>::max();
// A pool on the rim of what is loaded takes this much change to involve the fluid beyond it. It is above the roughness
// that rounding to levels leaves, or one ripple would wake a whole lake.
constexpr float rim_tolerance = 2.5F * one_level;

IVec3 tile_origin(const IVec3& cell) { return {cell.x & -chunk_edge, 0, cell.z & -chunk_edge}; }

void put_on_rim(Pool pool) {
  pool.sheet->open_water = false;
  float& above = pool.sheet->pools.link_above[pool.slot];
  float& below = pool.sheet->pools.link_below[pool.slot];
  above = std::min(above, pool.depth() + (pool.level() > 0 ? rim_tolerance : one_level / 2));
  below = std::max(below, pool.depth() - rim_tolerance);
}

// A deep pool whose floor wears away sinks with it. As a drop it would leave a hole, which its neighbours would fill
// before it landed on top.
void follow_floor(const FlowLaw& law, Pool heir, const Network::Heirloom& old) {
  const int sunk = old.detail.floor - heir.detail().floor;
  if (sunk <= 0 || static_cast<float>(sunk) > law.fall || old.level <= sunk * full_fill) return;
  std::erase_if(heir.sheet->drops, [&](const Drop& drop) {
    if (drop.slot != heir.slot || drop.bottom != old.detail.floor) return false;
    heir.add_airborne(-drop.levels);
    heir.level() += drop.levels;
    return true;
  });
  heir.depth() = static_cast<float>(heir.level()) * one_level;
}

// What has flowed since the last turn must still be paid, or it would heap up behind each grain that sinks through a
// stream. That falls to the heir that has the surface, and to its uppermost neighbour on each side.
void inherit_debts(const Network& network, Pool heir, const Network::Heirloom& old) {
  const bool has_surface = heir.detail().ceiling == old.detail.ceiling && heir.level() < heir.limit();
  if (!has_surface || heir.detail().sea != 0 || 4 * heir.level() < old.level) return;
  std::array<Pool, 4> uppermost;
  network.for_each_neighbour(heir, [&](Pool other, int side) {
    const Outlet outlet = Network::outlet(heir, other, side);
    if (outlet.open && !outlet.falls && (!uppermost[side] || other.detail().floor > uppermost[side].detail().floor))
      uppermost[side] = other;
  });
  for (int side = 0; side < 4; ++side) {
    if (!uppermost[side]) continue;
    const Outlet outlet = Network::outlet(heir, uppermost[side], side);
    *outlet.owed += outlet.sign * old.debts[side];
  }
  heir.depth() = std::max(old.depth + static_cast<float>(heir.level() - old.level) * one_level, 0.0F);
}

void inherit(Pool heir, const Network::Heirloom& old) {
  Sheet::Detail& detail = heir.detail();
  const int common = std::min(detail.floor * full_fill + heir.level(), old.detail.floor * full_fill + old.level) -
                     std::max(detail.floor, old.detail.floor) * full_fill;
  if (detail.floor == old.detail.floor) detail.scour = old.detail.scour;
  for (Drop& drop : heir.sheet->drops) {
    for (const Drop& earlier : old.drops) {
      if (drop.slot == heir.slot && drop.bottom < earlier.top && earlier.bottom < drop.top)
        drop.top_speed = drop.bottom_speed = std::max(drop.bottom_speed, earlier.bottom_speed);
    }
  }
  // Fluid that lost its floor is a drop now.
  const int held = heir.level() + detail.airborne;
  if (old.level > 0 && old.detail.fluid == detail.fluid) {
    heir.silt() = old.silt * std::min(1.0F, static_cast<float>(held) / static_cast<float>(old.level));
    detail.stillness = old.detail.stillness;
  }
  if (common <= 0) return;
  for (int axis = 0; axis < 2; ++axis) heir.sheet->pools.velocity[axis][heir.slot] = old.velocity[axis];
  if (heir.level() == heir.limit() && detail.sea == 0)
    heir.depth() = std::max(heir.depth(), old.depth + static_cast<float>(old.detail.floor - detail.floor));
}

}  // namespace

std::span<const std::unique_ptr<Sheet>> Network::sheets_at(const IVec3& cell) const {
  if (last_tile_ == nullptr || last_origin_ != tile_origin(cell)) {
    const auto tile = tiles_.find(tile_origin(cell));
    if (tile == tiles_.end()) return {};
    last_origin_ = tile->first;
    last_tile_ = &tile->second;
  }
  return last_tile_->sheets;
}

void Network::set_fluid(Pool pool, Voxel fluid) {
  if (usual_fluid_ == air) usual_fluid_ = fluid;
  mixed_ = mixed_ || fluid != usual_fluid_;
  pool.detail().fluid = fluid;
  if (context_.rules_of(fluid).clears.into) pool.sheet->cloudy = fluid;
}

Pool Network::find(const IVec3& cell) const {
  const int slot = slot_of(cell);
  for (const auto& sheet : sheets_at(cell)) {
    const Sheet::Detail& detail = sheet->pools.details[slot];
    if (sheet->has(slot) && cell.y >= detail.floor && cell.y < detail.ceiling) return {sheet.get(), slot};
  }
  return {};
}

Sheet& Network::add_sheet(const IVec3& origin) {
  auto& sheets = tiles_[origin].sheets;
  sheets_.push_back(sheets.emplace_back(std::make_unique<Sheet>()).get());
  sheets.back()->origin = origin;
  for (const auto& sheet : sheets) sheet->alone = sheets.size() == 1;
  return *sheets.back();
}

Pool Network::free_slot(const IVec3& cell, Pool beside) {
  const int slot = slot_of(cell);
  if (beside && beside.sheet->origin == tile_origin(cell) && !beside.sheet->has(slot)) return {beside.sheet, slot};
  for (const auto& sheet : sheets_at(cell)) {
    if (!sheet->has(slot)) return {sheet.get(), slot};
  }
  Sheet& added = add_sheet(tile_origin(cell));
  if (beside) {
    // If each new sheet were lively, sheets that are nearly at rest would load each other again in turn for ever.
    added.quiet = beside.sheet->quiet;
    added.trembling = beside.sheet->trembling;
  }
  return {&added, slot};
}

void Network::fill_slot(Pool pool, const Gap& gap) {
  Sheet::Pools& pools = pool.sheet->pools;
  const int slot = pool.slot;
  pools.used[slot >> chunk_shift] |= 1U << (slot & (chunk_edge - 1));
  Sheet::Detail& detail = pool.detail() = {.floor = gap.floor, .ceiling = gap.ceiling, .sea = gap.sea};
  pools.floor[slot] = gap.floor;
  pools.room[slot] = static_cast<float>(gap.ceiling - gap.floor);
  pools.limit[slot] = (gap.ceiling - gap.floor) * full_fill;
  pools.level[slot] = pools.shown[slot] = gap.level;
  pools.depth[slot] = pools.reference[slot] = static_cast<float>(gap.sea > 0 ? gap.sea : gap.level) * one_level;
  pools.freedom[slot] = gap.sea > 0 ? 0 : 1;
  for (Drop drop : gap.drops) {
    drop.slot = slot;
    pool.add_airborne(drop.levels);
    pool.sheet->drops.push_back(drop);
  }
  if (!gap.drops.empty()) {
    pool.mark_irregular();
    detail.smear_low = static_cast<int>(gap.drops.front().bottom);
    detail.smear_high = static_cast<int>(gap.drops.back().top);
  }
  if (gap.fluids.empty()) return;
  set_fluid(pool, std::ranges::max(gap.fluids, {}, &std::pair<Voxel, int>::second).first);
  if (gap.fluids.size() > 1) pool.repaint();
  mixed_ = mixed_ || gap.fluids.size() > 1;
  for (const auto& [fluid, levels] : gap.fluids) {
    if (!context_.rules_of(fluid).clears.into) continue;
    pool.silt() += usual_silt * static_cast<float>(levels) * one_level;
    pool.sheet->cloudy = fluid;
  }
}

Pool Network::load(const IVec3& cell, Survey& survey, Pool beside) {
  if (const Pool known = find(cell)) return known;
  const Pool pool = free_slot(cell, beside);
  fill_slot(pool, survey.gap_at(cell));
  Sheet& sheet = *pool.sheet;
  sheet.bounds = sheet.bounds.merged({cell, cell + 1});
  if (pool.level() > 0) sheet.bounds = sheet.bounds.merged({pool.top_cell(), pool.top_cell() + 1});
  if (pool.detail().fluid == air) pool.detail().fluid = beside ? beside.detail().fluid : usual_fluid_;
  if (beside && pool.level() == pool.limit() && pool.detail().sea == 0) {
    // The world does not keep pressure. At rest it was that of the fluid beside it.
    const float head = beside.depth() + static_cast<float>(beside.detail().floor - pool.detail().floor);
    pool.depth() = std::max(pool.depth(), head);
  }
  sheet.pools.link_above[pool.slot] = endless_depth;
  sheet.pools.link_below[pool.slot] = -endless_depth;
  put_on_rim(pool);
  // That pressure was only a guess, which the far end of the flood must confirm.
  if (pool.depth() > pool.room() + rim_tolerance) sheet.pools.link_above[pool.slot] = -1;
  for_each_neighbour(
      pool, [&](Pool other, int side) { connect(side < 2 ? pool : other, side < 2 ? other : pool, side & 1); });
  return pool;
}

void Network::connect(Pool a, Pool b, int axis) {
  const auto step = static_cast<float>(b.detail().floor - a.detail().floor);
  const int sill = std::max(a.detail().floor, b.detail().floor);
  const auto gap = static_cast<float>(std::min(a.detail().ceiling, b.detail().ceiling) - sill);
  const float keep = step != 0 ? keep_of(law_, a.depth(), b.depth(), step, gap) : 1;
  const int y = std::max(a.top_cell().y, b.top_cell().y);
  // Between ticks the area is not known for sure, and the next turn opens the pipe.
  const bool open = restoring_
                        ? a.sheet->cover == ActiveArea::Cover::whole && b.sheet->cover == ActiveArea::Cover::whole
                        : a.sheet->running() && b.sheet->running() && context_.area.holds(a.cell(y)) &&
                              context_.area.holds(b.cell(y));
  a.sheet->all_open = a.sheet->all_open && open;
  if (a.sheet != b.sheet) {
    a.sheet->bridges.push_back({b.sheet, a.slot, b.slot, axis, step, gap, open ? gap : 0, keep});
    return;
  }
  Sheet::Pipes& pipes = a.sheet->pools.pipes[axis];
  pipes.step[a.slot] = step;
  pipes.gap[a.slot] = gap;
  pipes.opening[a.slot] = open ? gap : 0;
  pipes.keep[a.slot] = keep;
  a.sheet->stepped = a.sheet->stepped || step != 0;
}

Outlet Network::outlet(Pool from, Pool to, int side) {
  const auto [a, b] = side < 2 ? std::pair(from, to) : std::pair(to, from);
  const int sign = side < 2 ? 1 : -1;
  if (a.sheet == b.sheet) {
    Sheet::Pipes& pipes = a.sheet->pools.pipes[side & 1];
    return {&pipes.owed[a.slot], sign * pipes.moved[a.slot], static_cast<float>(sign), pipes.keep[a.slot] == 0,
            pipes.opening[a.slot] > 0};
  }
  const auto bridge = std::ranges::find_if(a.sheet->bridges, [&](const Bridge& candidate) {
    return candidate.a == a.slot && candidate.b == b.slot && candidate.to == b.sheet;
  });
  TALUS_ASSERT(bridge != a.sheet->bridges.end());
  return {&bridge->owed, sign * bridge->moved, static_cast<float>(sign), bridge->keep == 0, bridge->opening > 0};
}

void Network::link(Pool pool, Survey& survey) {
  const Sheet::Detail detail = pool.detail();
  const int reach = detail.floor + static_cast<int>(std::min(pool.depth(), pool.room())) + 1;
  constexpr int looked_ahead = 8;
  const int end = std::min(detail.ceiling, reach + looked_ahead);
  int unreached = detail.ceiling;  // The lowest way out that is not loaded.
  for (const IVec3& step : side_steps) {
    IVec3 cell = pool.cell(detail.floor) + step;
    while (cell.y < end) {
      Pool other = find(cell);
      if (!other && !survey.reader().blocked(cell)) {
        if (cell.y >= reach) break;
        other = load(cell, survey, pool);
      }
      cell.y = other ? other.detail().ceiling : cell.y + 1;
    }
    unreached = std::min(unreached, cell.y);
  }
  pool.sheet->pools.link_above[pool.slot] =
      unreached < detail.ceiling ? static_cast<float>(unreached - detail.floor) : endless_depth;
  pool.sheet->pools.link_below[pool.slot] = -endless_depth;
  if (unreached < detail.ceiling) pool.sheet->open_water = false;
}

void Network::unlink_around(const IVec3& column, const Sheet* except) {
  for (const IVec3& step : side_steps) {
    const int slot = slot_of(column + step);
    for (const auto& sheet : sheets_at(column + step)) {
      if (sheet.get() != except && sheet->has(slot)) put_on_rim({sheet.get(), slot});
    }
  }
}

void Network::clear_slot(Pool pool) {
  pool.sheet->open_water = false;
  Sheet::Pools& pools = pool.sheet->pools;
  const int slot = pool.slot;
  pools.used[slot >> chunk_shift] &= ~(1U << (slot & (chunk_edge - 1)));
  pools.depth[slot] = pools.velocity[0][slot] = pools.velocity[1][slot] = pools.freedom[slot] = 0;
  pools.pace[slot] = pools.silt[slot] = 0;
  pools.level[slot] = pools.shown[slot] = 0;
  pool.detail() = {};
  for (int axis = 0; axis < 2; ++axis) {
    Sheet::Pipes& pipes = pools.pipes[axis];
    for (const int end : {slot, slot - Sheet::strides[axis]}) {
      if (end < 0) continue;
      pipes.step[end] = pipes.gap[end] = pipes.opening[end] = pipes.owed[end] = 0;
      pipes.moved[end] = 0;
    }
  }
}

void Network::drop_dead_bridges(const IVec3& origin) {
  for (const IVec3& tile : {origin, origin - IVec3(chunk_edge, 0, 0), origin - IVec3(0, 0, chunk_edge)}) {
    for (const auto& sheet : sheets_at(tile)) {
      std::erase_if(sheet->bridges,
                    [&](const Bridge& bridge) { return !sheet->has(bridge.a) || !bridge.to->has(bridge.b); });
    }
  }
}

void Network::forget(const IVec3& chunk, const Mask& changed, std::vector<Heirloom>& heirlooms) {
  if (tiles_.empty()) return;
  const IVec3 corner = chunk_origin(chunk);
  std::array<std::uint32_t, Sheet::slots> heights{};  // By slot, bit y.
  changed.for_each([&](const IVec3& local) { heights[slot_of(local)] |= 1U << local.y; });

  const std::size_t earlier = heirlooms.size();
  for (int slot = 0; slot < Sheet::slots; ++slot) {
    if (heights[slot] == 0) continue;
    const int low = corner.y + std::countr_zero(heights[slot]);
    const int high = corner.y + std::bit_width(heights[slot]);
    const IVec3 column(corner.x + slot % chunk_edge, 0, corner.z + slot / chunk_edge);
    unlink_around(column, nullptr);
    for (const auto& sheet : sheets_at(column)) {
      const Pool pool{sheet.get(), slot};
      if (!sheet->has(slot) || pool.detail().floor > high || pool.detail().ceiling < low) continue;
      Heirloom heirloom{column, pool.detail(), pool.level(), pool.depth(), pool.silt(), pool.velocity(), sheet->cloudy};
      for_each_neighbour(pool, [&](Pool other, int side) {
        const Outlet way = outlet(pool, other, side);
        if (!way.falls) heirloom.debts[side] += way.sign * std::exchange(*way.owed, 0);
      });
      if (pool.detail().airborne > 0) {
        const auto is_own = [&](const Drop& drop) { return drop.slot == slot; };
        std::ranges::copy_if(sheet->drops, std::back_inserter(heirloom.drops), is_own);
        std::erase_if(sheet->drops, is_own);
      }
      heirlooms.push_back(std::move(heirloom));
      clear_slot(pool);
    }
  }
  if (heirlooms.size() > earlier) drop_dead_bridges(tile_origin(corner));
}

void Network::restore(std::span<const Heirloom> heirlooms, Survey& survey) {
  std::vector<std::pair<Pool, const Heirloom*>> heirs;
  restoring_ = true;
  for (const Heirloom& old : heirlooms) {
    const auto restore_between = [&](int low, int high) {
      for (IVec3 cell = old.column + one_up * low; cell.y < high; ++cell.y) {
        if (survey.reader().blocked(cell)) continue;
        const Pool heir = load(cell, survey);
        cell.y = heir.detail().ceiling;
        if (!heirs.empty() && heirs.back().first == heir) continue;
        if (old.detail.repaint != 0) {
          set_fluid(heir, old.detail.fluid);
          heir.repaint();
        }
        follow_floor(law_, heir, old);
        inherit(heir, old);
        if (heir.silt() > 0 && heir.sheet->cloudy == air) heir.sheet->cloudy = old.cloudy;
        heir.sheet->quiet = 0;
        heirs.emplace_back(heir, &old);
      }
    };
    restore_between(old.detail.floor, old.detail.floor + (old.level + full_fill - 1) / full_fill);
    restore_between(old.detail.smear_low, old.detail.smear_high);
  }
  for (const auto& [heir, old] : heirs) {
    link(heir, survey);
    inherit_debts(*this, heir, *old);
  }
  restoring_ = false;
}

void Network::remove(Sheet& sheet) {
  const IVec3 origin = sheet.origin;
  for_each_pool(sheet, sheet.pools.used, [&](Pool pool) {
    const IVec3 local = within_chunk(pool.cell(0));
    const bool inner = std::min(local.x, local.z) > 0 && std::max(local.x, local.z) < chunk_edge - 1;
    if (!inner || !sheet.alone) unlink_around(pool.cell(0), &sheet);
  });
  sheet.pools.used = {};
  drop_dead_bridges(origin);
  std::erase(sheets_, &sheet);
  auto& sheets = tiles_.at(origin).sheets;
  std::erase_if(sheets, [&](const auto& held) { return held.get() == &sheet; });
  for (const auto& left : sheets) left->alone = sheets.size() == 1;
  if (sheets.empty()) tiles_.erase(origin);
  last_tile_ = nullptr;
  if (!tiles_.empty()) return;
  usual_fluid_ = air;
  mixed_ = false;
}

}  // namespace talus
