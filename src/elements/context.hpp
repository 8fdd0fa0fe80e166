#pragma once

#include <algorithm>

#include "elements/active_area.hpp"
#include "talus/elements/elements.hpp"

namespace talus {

/// Fluids, powders, and fire with weathering take turns at writing, each every third tick.
inline constexpr int ticks_per_turn = 3;
inline constexpr double turn_seconds = ticks_per_turn * tick_seconds;

/// What all the elements share.
struct ElementContext {
  World& world;
  JobSystem& jobs;
  Mechanics& mechanics;
  ActiveArea area{world.voxel_size()};
  std::uint64_t seed = world.generated()->generator().digest();
  /// No material is neither solid nor fluid.
  bool only_fluids_pass =
      std::ranges::all_of(world.palette().materials().all().subspan(1),
                          [](const Material& material) { return material.solid || material.fluid; });
  ElementSettings settings;
  double gravity = 0;  ///< Never negative.
  std::uint64_t tick = 0;
  std::vector<Splash> splashes;
  std::vector<Quench> quenches;

  std::uint64_t turn() const { return tick / ticks_per_turn; }
  /// For a place in this tick.
  Random random_at(const IVec3& cell, std::uint64_t salt = 0) const {
    return Random(hash_cell(seed + tick + (salt << 32), cell));
  }
  /// From 0 to 1, and always the same for a place.
  float grain_at(const IVec3& cell) const { return unit_float(hash_cell(seed, cell)); }
  DVec3 centre_of(const IVec3& cell) const { return (DVec3(cell) + 0.5) * world.voxel_size(); }
  const MaterialRules& rules_of(Voxel voxel) const { return world.palette().material(voxel).rules; }
  Voxel plain(const MaterialName& material) const { return world.palette().plain(material.id); }
};

}  // namespace talus
