#pragma once

#include <span>
#include <vector>

#include "elements/water/network.hpp"

namespace talus {

/// Levels that leave a pool over an edge.
struct Spill {
  Pool from;
  Pool to;
  int side;
  int levels;
};

/// Turns what has flowed into whole levels. Each level that one pool loses another gains, or a spill takes; only the
/// sea makes and destroys them. Afterwards every pool holds from nothing to its limit.
std::vector<Spill> settle_levels(const Network& network, std::span<Sheet* const> running);

/// Brings the depths that flow back in line with the levels, and decides again which pipes let their flow fall.
void restate_depths(const FlowLaw& law, std::span<Sheet* const> running);

}  // namespace talus
