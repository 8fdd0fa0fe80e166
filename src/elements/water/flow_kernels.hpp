#pragma once

#include "elements/water/sheet.hpp"

namespace talus {

/// One substep of a sheet's bridges, into the `gains` of both ends.
void flow_over_bridges(const FlowLaw& law, Sheet& sheet);
/// One substep of a sheet, after that of every bridge.
void flow_within(const FlowLaw& law, Sheet& sheet);

}  // namespace talus
