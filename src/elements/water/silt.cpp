#include "elements/water/silt.hpp"

#include "elements/masks.hpp"
#include "elements/water/turn_kernels.hpp"

namespace talus {
namespace {

constexpr std::uint64_t turns_per_clouding = 3;
constexpr float saturated_share = 0.5F;
constexpr double silt_diffusion = 0.03;  // m²/s.
constexpr float settling_speed = 0.15F;  // m/s.

SiltLoad load_of(Pool pool) { return {pool.silt(), pool.level()}; }

void cloud_silty_pools(const ElementContext& context, Network& network, Sheet& sheet) {
  // Only the fluid that a cloudy one clears to can turn into it.
  const MaterialId clear = context.rules_of(sheet.cloudy).clears.into.id;
  for_each_pool(sheet, find_pools(network.law(), sheet, PoolTest::silty), [&](Pool pool) {
    // What it touches must be loaded, however still it is.
    if (!Network::is_linked(pool)) sheet.pools.link_above[pool.slot] = -1;
    if (!context.settings.weathering || context.world.palette()[pool.detail().fluid].material != clear) return;
    network.set_fluid(pool, sheet.cloudy);
    pool.repaint();
  });
}

// Puts a grain on a pool's floor, and the fluid that was there on top.
bool lay_down(ElementContext& context, Pool pool, Voxel grain, Batch& batch) {
  Sheet::Detail& detail = pool.detail();
  const int level = pool.level();
  if (level != pool.sheet->pools.shown[pool.slot] || detail.airborne > 0 || level + full_fill > pool.limit())
    return false;
  batch.set(pool.cell(detail.floor), grain);
  for (int below = 0; below < level; below += full_fill) {
    const auto lack = static_cast<std::uint8_t>(std::max(below + full_fill - level, 0));
    batch.set(pool.cell(detail.floor + 1 + below / full_fill),
              context.world.in_condition(detail.fluid, {.lack = lack}));
  }
  return true;
}

}  // namespace

bool take_up_silt(Network& network, Pool pool, Voxel cloudy) {
  if (load_of(pool).share() >= saturated_share) return false;
  pool.silt() += 1;
  pool.detail().stillness = 0;
  pool.repaint();
  pool.sheet->quiet = 0;
  network.set_fluid(pool, cloudy);
  return true;
}

void carry_silt(const ElementContext& context, Network& network, std::span<Sheet* const> running) {
  const double size = context.world.voxel_size();
  const float mixing = context.settings.weathering
                           ? std::min(static_cast<float>(silt_diffusion * turn_seconds / (size * size)), 0.2F)
                           : 0;
  for (Sheet* sheet : running) {
    if (sheet->cloudy != air) carry_silt_within(*sheet, mixing);
    for (const Bridge& bridge : sheet->bridges) {
      if ((sheet->cloudy == air && bridge.to->cloudy == air) || !bridge.to->running()) continue;
      const Pool a{sheet, bridge.a};
      const Pool b{bridge.to, bridge.b};
      const float given = silt_through(load_of(a), load_of(b), bridge.moved, bridge.opening * bridge.keep, mixing);
      a.silt() -= given;
      b.silt() += given;
      if (given > 0 && b.sheet->cloudy == air) b.sheet->cloudy = sheet->cloudy;
      if (given < 0 && sheet->cloudy == air) sheet->cloudy = b.sheet->cloudy;
    }
    if (sheet->cloudy != air && (context.turn() + hash_cell(0, sheet->origin)) % turns_per_clouding == 0)
      cloud_silty_pools(context, network, *sheet);
  }
}

void settle_silt(ElementContext& context, Network& network, Sheet& sheet, float seconds, Batch& batch) {
  if (sheet.cloudy == air) return;
  // A copy: laying silt down may replace the palette.
  const MaterialRules rules = context.rules_of(sheet.cloudy);
  bool cloudy = false;
  for_each_pool(sheet, sheet.pools.used, [&](Pool pool) {
    Sheet::Detail& detail = pool.detail();
    const MaterialId clear = context.rules_of(detail.fluid).clears.into.id;
    if (!rules.clears.into || (pool.silt() == 0 && (clear == 0 || pool.level() == 0))) return;
    cloudy = true;
    if (!context.area.holds(pool.top_cell())) return;
    const bool still = glm::length(pool.velocity()) * network.law().metres_per_second < settling_speed;
    detail.stillness = std::max(detail.stillness + (still ? seconds : -seconds), 0.0F);
    if (detail.stillness < rules.clears.seconds * (0.9F + 0.2F * context.grain_at(pool.cell(0)))) return;
    // The whole voxels of it are laid down one a round.
    const float shed = std::min(pool.silt(), 1.0F);
    pool.silt() -= shed;
    sheet.sediment += rules.sediment ? shed : 0;
    if (pool.silt() == 0) {
      detail.stillness = 0;
      if (clear != 0) {
        network.set_fluid(pool, context.world.palette().plain(clear));
        pool.repaint();
      }
    }
    if (sheet.sediment >= 1 && lay_down(context, pool, context.plain(rules.sediment), batch)) sheet.sediment -= 1;
  });
  if (!cloudy) sheet.cloudy = air;
}

}  // namespace talus
