#pragma once

#include "elements/water/network.hpp"

namespace talus {

/// Lets the films that are too thin to flow creep to the nearest drop, so that a ledge drains dry.
void drain_films(const ElementContext& context, const Network& network, Sheet& sheet);

}  // namespace talus
