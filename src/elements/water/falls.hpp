#pragma once

#include "elements/water/ledger.hpp"

namespace talus {

/// Loads the pools that drops may drift or fall into in this turn. The world must still show every pool as it is.
void prepare_falls(const ElementContext& context, Network& network, std::span<Sheet* const> running, Survey& survey);
/// Moves every drop by one turn, and lands what reaches a surface.
void advance_falls(ElementContext& context, Network& network, std::span<Sheet* const> running);
/// Makes a drop of each spill, whose levels are counted as airborne already.
void launch_falls(const ElementContext& context, Network& network, std::span<const Spill> spills);

}  // namespace talus
