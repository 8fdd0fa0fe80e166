#include "elements/water/silt.hpp"

#include "elements/masks.hpp"

namespace talus {
namespace {

constexpr float clouding_share = 0.01F;  // Of a fluid's volume.
constexpr float saturated_share = 0.5F;
constexpr double silt_diffusion = 0.03;  // m²/s.
constexpr float settling_speed = 0.15F;  // m/s.

float silt_share(Pool pool) { return pool.detail().silt / (static_cast<float>(std::max(pool.level(), 1)) * one_level); }

// Only the fluid that a cloudy one clears to can turn into it.
void cloud_if_silty(const ElementContext& context, Network& network, Pool pool, Voxel cloudy) {
  Sheet::Detail& detail = pool.detail();
  pool.sheet->cloudy = cloudy;
  if (!context.settings.weathering || silt_share(pool) < clouding_share) return;
  if (context.world.palette()[detail.fluid].material != context.rules_of(cloudy).clears.into.id) return;
  network.set_fluid(pool, cloudy);
  detail.repaint = 1;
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
  if (silt_share(pool) >= saturated_share) return false;
  pool.detail().silt += 1;
  pool.detail().stillness = 0;
  pool.detail().repaint = 1;
  pool.sheet->quiet = 0;
  network.set_fluid(pool, cloudy);
  return true;
}

void carry_silt(const ElementContext& context, Network& network, Sheet& sheet) {
  if (sheet.cloudy == air) return;
  const double size = context.world.voxel_size();
  const float mixing = context.settings.weathering
                           ? std::min(static_cast<float>(silt_diffusion * turn_seconds / (size * size)), 0.2F)
                           : 0;
  for_each_pool(sheet, sheet.pools.used, [&](Pool pool) {
    Sheet::Detail& detail = pool.detail();
    if (detail.silt == 0 || silt_share(pool) < clouding_share) return;
    cloud_if_silty(context, network, pool, sheet.cloudy);
    // What it touches must be loaded, however still it is.
    if (!Network::is_linked(pool)) sheet.pools.link_above[pool.slot] = -1;
    network.for_each_neighbour(pool, [&](Pool other, int side) {
      if (other.level() == 0 || !other.sheet->running()) return;
      const Outlet outlet = Network::outlet(pool, other, side);
      if (!outlet.open || outlet.falls) return;
      const auto sent = static_cast<float>(std::max(outlet.moved, 0));
      const float carried = sent > 0 ? detail.silt * sent / (sent + static_cast<float>(pool.level())) : 0;
      const float contact = static_cast<float>(std::min(pool.level(), other.level())) * one_level;
      const float spread = mixing * contact * std::max(silt_share(pool) - silt_share(other), 0.0F);
      const float given = std::min(carried + spread, detail.silt);
      if (given == 0) return;
      detail.silt -= given;
      other.detail().silt += given;
      cloud_if_silty(context, network, other, sheet.cloudy);
    });
  });
}

void settle_silt(ElementContext& context, Network& network, Sheet& sheet, float seconds, Batch& batch) {
  if (sheet.cloudy == air) return;
  // A copy: laying silt down may replace the palette.
  const Rules rules = context.rules_of(sheet.cloudy);
  bool cloudy = false;
  for_each_pool(sheet, sheet.pools.used, [&](Pool pool) {
    Sheet::Detail& detail = pool.detail();
    const MaterialId clear = context.rules_of(detail.fluid).clears.into.id;
    if (!rules.clears.into || (detail.silt == 0 && (clear == 0 || pool.level() == 0))) return;
    cloudy = true;
    if (!context.area.holds(pool.top_cell())) return;
    const bool still = glm::length(pool.velocity()) * network.law().metres_per_second < settling_speed;
    detail.stillness = std::max(detail.stillness + (still ? seconds : -seconds), 0.0F);
    if (detail.stillness < rules.clears.seconds * (0.9F + 0.2F * context.grain_at(pool.cell(0)))) return;
    // The whole voxels of it are laid down one a round.
    const float shed = std::min(detail.silt, 1.0F);
    detail.silt -= shed;
    sheet.sediment += rules.sediment ? shed : 0;
    if (detail.silt == 0) {
      detail.stillness = 0;
      if (clear != 0) network.set_fluid(pool, context.world.palette().plain(clear));
      detail.repaint |= clear != 0 ? 1 : 0;
    }
    if (sheet.sediment >= 1 && lay_down(context, pool, context.plain(rules.sediment), batch)) sheet.sediment -= 1;
  });
  if (!cloudy) sheet.cloudy = air;
}

}  // namespace talus
