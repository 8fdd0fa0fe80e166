#pragma once

#include "elements/water/network.hpp"

namespace talus {

/// Finds the way from shallow fluid to the nearest drop, over its own floor.
void find_ways_down(const ElementContext& context, Network& network, std::span<Sheet* const> running, Survey& survey);
/// Lets a sheet's shallow fluid run, and its films creep, along those ways, so that a ledge drains dry.
void drain_films(const ElementContext& context, const Network& network, Sheet& sheet);

}  // namespace talus
