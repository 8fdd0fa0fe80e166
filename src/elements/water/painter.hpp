#pragma once

#include "elements/batch.hpp"
#include "elements/water/network.hpp"

namespace talus {

/// Writes pools and drops to the world, where they differ from what it shows.
class Painter {
 public:
  Painter(World& world, Network& network) : world_(world), network_(network), reader_(world) {}

  void paint(Sheet& sheet);
  std::vector<Change> commit();

 private:
  /// A fluid's voxels, by their levels.
  using Fills = std::array<Voxel, full_fill + 1>;

  const Fills& fills_of(Voxel fluid);
  Voxel voxel_of(Voxel fluid, int levels) { return fills_of(fluid)[levels]; }
  /// The quick way, for pools in which only the level has changed.
  void paint_surface(Sheet& sheet);
  void adopt_fluid_of_source(Pool pool);
  /// All but the heights from `skip_low` to `skip_high`.
  void paint_pool(Pool pool, int skip_low, int skip_high);
  void paint_with_drops(Pool pool, std::span<Drop> drops);
  /// Adds drops to `fills_`, which starts at `low`. Returns whether they fit under the ceiling.
  bool spread_drops(Pool pool, std::span<const Drop> drops, int low);

  World& world_;
  Network& network_;
  Reader reader_;
  Batch batch_;
  std::vector<int> fills_;
  std::map<Voxel, Fills> fills_by_fluid_;
  Voxel last_fluid_ = air;
  const Fills* last_fills_ = nullptr;
};

}  // namespace talus
