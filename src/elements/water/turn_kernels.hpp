// What is done to all of a sheet once in a turn.
#pragma once

#include <limits>

#include "elements/water/sheet.hpp"
#include "talus/world/chunk.hpp"

namespace talus {

/// Brakes gentle currents while they slow down anyway. That ends sloshing, and unlike drag it does not delay levelling.
void calm_swell(const FlowLaw& law, Sheet& sheet);
/// One turn of `silt_through`, for a sheet's own pipes.
void carry_silt_within(Sheet& sheet, float mixing);

/// Moves the whole levels that a sheet's own pipes owe, but for those that fall. Returns the slots with such a pipe.
SlotSet pay_pipes(Sheet& sheet);
/// Sets the depth of each pool that is not flooded to its level, plus what pipes and `bridged` owe it.
void restate_depths(Sheet& sheet);
/// Decides again which of a sheet's own pipes let their flow fall.
void classify_pipes(const FlowLaw& law, Sheet& sheet);

enum class PoolTest {
  outgrew_links,  ///< Its depth is beyond `link_above` or `link_below`.
  out_of_bounds,  ///< It holds less than nothing or more than fits, or has pressure and is not full.
  moved_sea,      ///< It is sea, and differs from what the world shows.
  newly_wet,      ///< It holds fluid, and the world shows none.
  silty,          ///< It has enough silt to be cloudy.
  film,           ///< It is wet, but too shallow to flow well.
};
SlotSet find_pools(const FlowLaw& law, const Sheet& sheet, PoolTest test);

/// The voxels in which a sheet's pools differ from what the world shows, a row and a layer at a time.
struct SurfaceChanges {
  /// Of the voxels at the chunk height that was asked for. Their `voxel` is only how many levels they hold.
  std::vector<Placement> placements;
  int lowest = std::numeric_limits<int>::max();  ///< Of all of them.
  int highest = std::numeric_limits<int>::min();
};
void find_surface_changes(const Sheet& sheet, int chunk_y, SurfaceChanges& changes);

}  // namespace talus
