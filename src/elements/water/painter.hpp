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
  Voxel voxel_of(Voxel fluid, int levels) {
    const Voxel known = fluid == last_fluid_ ? (*last_voxels_)[levels] : air;
    return known != air || levels == 0 ? known : look_up(fluid, levels);
  }
  Voxel look_up(Voxel fluid, int levels);
  /// The quick way, for a sheet with no drops and only the usual fluid.
  void paint_surface(Sheet& sheet, const SlotSet& due);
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
  std::map<Voxel, std::array<Voxel, full_fill + 1>> voxels_;  // By fluid and levels; air where not yet known.
  Voxel last_fluid_ = std::numeric_limits<Voxel>::max();
  std::array<Voxel, full_fill + 1>* last_voxels_ = nullptr;
};

}  // namespace talus
