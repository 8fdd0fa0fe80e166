#pragma once

#include "elements/water/sheet.hpp"

namespace talus {

/// One substep of a sheet's bridges, into the `bridged` of both ends.
void flow_over_bridges(const FlowLaw& law, Sheet& sheet);
/// One substep of a sheet, after that of every bridge.
void flow_within(const FlowLaw& law, Sheet& sheet);

/// Moves the whole levels that a sheet's own pipes owe, but for those that fall. Returns the slots with such a pipe.
SlotSet pay_pipes(Sheet& sheet);
/// Sets the depth of each pool that is not flooded to its level, plus what pipes and `bridged` owe it.
void restate_depths(Sheet& sheet);
/// Decides again which of a sheet's own pipes let their flow fall.
void classify_pipes(const FlowLaw& law, Sheet& sheet);

enum class PoolTest {
  outgrew_links,  ///< Its depth is beyond `link_above` or `link_below`.
  out_of_bounds,  ///< It holds less than nothing or more than fits, or has pressure and is not full.
  differs,        ///< From what the world shows.
  film,           ///< It is wet, but too shallow to flow well.
};
SlotSet find_pools(const FlowLaw& law, const Sheet& sheet, PoolTest test);

}  // namespace talus
