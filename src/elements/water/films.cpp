#include "elements/water/films.hpp"

#include "elements/water/flow_kernels.hpp"

namespace talus {
namespace {

constexpr double drop_horizon = 12;  // Metres from which a film finds a drop.
constexpr double creep_speed = 2;    // m/s.

}  // namespace

void drain_films(const ElementContext& context, const Network& network, Sheet& sheet) {
  const double size = context.world.voxel_size();
  const int horizon = std::min(static_cast<int>(drop_horizon / size) + 1, 255);
  const auto turns_per_column =
      static_cast<std::uint64_t>(std::max(1.0, std::round(size / creep_speed / turn_seconds)));
  if (context.turn() % turns_per_column != 0 || network.law().gravity == 0) return;

  for_each_pool(sheet, find_pools(network.law(), sheet, PoolTest::film), [&](Pool pool) {
    Sheet::Detail& detail = pool.detail();
    int nearest = horizon;
    Pool best;
    int best_side = 0;
    network.for_each_neighbour(pool, [&](Pool other, int side) {
      const Sheet::Detail& there = other.detail();
      const bool is_drop = there.floor < detail.floor && other.surface() < detail.floor;
      const int distance = is_drop ? 0 : there.floor == detail.floor && there.way_down > 0 ? there.way_down : horizon;
      if (distance >= nearest) return;
      nearest = distance;
      best = other;
      best_side = side;
    });
    // A way down that has flooded is forgotten, by counting up to the horizon; no film follows it meanwhile.
    const int known = std::exchange(detail.way_down, best ? nearest + 1 : 0);
    if (!best || known != detail.way_down) return;
    const Outlet outlet = Network::outlet(pool, best, best_side);
    if (!outlet.open) return;
    const float leaving = std::max(static_cast<float>(pool.level()) * one_level, *outlet.owed * outlet.sign);
    *outlet.owed = leaving * outlet.sign;
    sheet.quiet = 0;
  });
}

}  // namespace talus
