#pragma once

#include "elements/batch.hpp"
#include "elements/water/network.hpp"

namespace talus {

/// Clouds a pool with one voxel of silt, as the fluid `cloudy`, unless it carries all that it can.
bool take_up_silt(Network& network, Pool pool, Voxel cloudy);
/// Moves a sheet's silt with the levels that moved in this turn, and spreads it by contact.
void carry_silt(const ElementContext& context, Network& network, std::span<Sheet* const> running);
/// Clears the pools that have been still for long enough, and lays down their silt.
void settle_silt(ElementContext& context, Network& network, Sheet& sheet, float seconds, Batch& batch);

}  // namespace talus
