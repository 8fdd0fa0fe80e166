#include "elements/water/films.hpp"

#include "elements/water/turn_kernels.hpp"

namespace talus {
namespace {

constexpr int dry_horizon = 8;     // Columns of dry floor across which a film finds a drop.
constexpr double creep_speed = 2;  // m/s.
// On a level ledge the last of a flood would drain for ever, more and more slowly. So under this many metres it runs as
// if the ledge were tilted.
constexpr double sluggish_depth = 0.5;
constexpr float ledge_tilt = 0.06F;

bool is_drop(Pool pool, Pool other) { return other.surface() < pool.detail().floor; }

bool is_same_ledge(Pool pool, Pool other, float depth) {
  return other.detail().floor == pool.detail().floor && other.depth() < depth && other.sheet->running();
}

// Calls `visit(high, low, side)` for each of a sheet's pipes between floors of different heights.
template <class Visit>
void for_each_step(Sheet& sheet, const Visit& visit) {
  const auto visit_pipe = [&](Pool a, Pool b, int axis, float step) {
    step < 0 ? visit(a, b, axis) : visit(b, a, axis + 2);
  };
  for (int axis = 0; axis < 2 && sheet.stepped; ++axis) {
    const auto& steps = sheet.pools.pipes[axis].step;
    for (int slot = 0; slot < Sheet::slots; ++slot) {
      if (steps[slot] != 0) visit_pipe({&sheet, slot}, {&sheet, slot + Sheet::strides[axis]}, axis, steps[slot]);
    }
  }
  for (const Bridge& bridge : sheet.bridges) {
    if (bridge.step != 0) visit_pipe({&sheet, bridge.a}, {bridge.to, bridge.b}, bridge.axis, bridge.step);
  }
}

// Loads the dry floor around each film, out to the horizon.
void look_around_films(const ElementContext& context, Network& network, std::span<Sheet* const> running,
                       Survey& survey) {
  std::vector<Pool> seen;
  const auto see = [&](Pool pool, int columns_away) {
    pool.sheet->marks[pool.slot] = static_cast<std::uint8_t>(1 + columns_away);
    seen.push_back(pool);
  };
  for (Sheet* sheet : running) {
    // While fluid rushes over a sheet, its films are only the edge of the flood.
    if (!sheet->rushing && sheet->quiet == 0)
      for_each_pool(*sheet, find_pools(network.law(), *sheet, PoolTest::film), [&](Pool pool) { see(pool, 0); });
  }
  for (std::size_t next = 0; next < seen.size(); ++next) {
    const Pool pool = seen[next];
    const int columns_away = pool.sheet->marks[pool.slot];
    if (columns_away > dry_horizon || !context.area.holds(pool.top_cell())) continue;
    if (!Network::is_linked(pool)) network.link(pool, survey);
    network.for_each_neighbour(pool, [&](Pool other, int /*side*/) {
      if (other.level() == 0 && other.sheet->marks[other.slot] == 0 &&
          is_same_ledge(pool, other, network.law().shallow()))
        see(other, columns_away);
    });
  }
  for (const Pool pool : seen) pool.sheet->marks[pool.slot] = 0;
}

}  // namespace

void find_ways_down(const ElementContext& context, Network& network, std::span<Sheet* const> running, Survey& survey) {
  look_around_films(context, network, running, survey);
  for (Sheet* sheet : running) {
    if (std::exchange(sheet->drains, false))
      for_each_pool(*sheet, sheet->pools.used, [](Pool pool) { pool.detail().way_down = 0; });
  }
  const float depth = static_cast<float>(sluggish_depth / context.world.voxel_size());
  std::vector<Pool> found;
  const auto lead = [&](Pool pool, int side) {
    if (pool.detail().way_down != 0 || !pool.sheet->running()) return;
    pool.detail().way_down = static_cast<std::uint8_t>(1 + side);
    pool.sheet->drains = true;
    found.push_back(pool);
  };
  for (Sheet* sheet : running) {
    for_each_step(*sheet, [&](Pool high, Pool low, int side) {
      if (high.depth() < depth && is_drop(high, low)) lead(high, side);
    });
  }
  for (std::size_t next = 0; next < found.size(); ++next) {
    const Pool pool = found[next];
    network.for_each_neighbour(pool, [&](Pool other, int side) {
      if (is_same_ledge(pool, other, depth)) lead(other, side ^ 2);
    });
  }
}

void drain_films(const ElementContext& context, const Network& network, Sheet& sheet) {
  if (!sheet.drains) return;
  const FlowLaw& law = network.law();
  const double turns_per_column = std::round(context.world.voxel_size() / creep_speed / turn_seconds);
  const bool creeps = context.turn() % static_cast<std::uint64_t>(std::max(turns_per_column, 1.0)) == 0;
  const float gain = ledge_tilt * law.gravity * static_cast<float>(law.substeps * ticks_per_turn);
  for_each_pool(sheet, sheet.pools.used, [&](Pool pool) {
    if (pool.level() == 0 || pool.detail().way_down == 0) return;
    const int way = pool.detail().way_down - 1;
    sheet.pools.velocity[way & 1][pool.slot] += way < 2 ? gain : -gain;
    if (!creeps || pool.depth() >= 3 * law.shallow()) return;
    bool sent = false;
    network.for_each_neighbour(pool, [&](Pool other, int side) {
      if (sent || side != way) return;
      if (!is_drop(pool, other) && other.detail().floor != pool.detail().floor) return;
      const Outlet outlet = Network::outlet(pool, other, side);
      if (!outlet.open) return;
      const float leaving = std::min(static_cast<float>(pool.level()) * one_level, law.shallow());
      *outlet.owed = outlet.sign * std::max(leaving, *outlet.owed * outlet.sign);
      sent = true;
      sheet.quiet = 0;
    });
  });
}

}  // namespace talus
