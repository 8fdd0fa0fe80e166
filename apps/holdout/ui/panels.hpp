#pragma once

#include "play/state.hpp"
#include "ui/theme.hpp"

// What opens over the game. `selected` is the caller's memory of which entry is picked out.
namespace holdout {

/// Each returns the index of what was chosen in this frame.
std::optional<int> show_recipes(Ui& ui, const State& state, const Bindings& keys, int& selected);
std::optional<int> show_offers(Ui& ui, const State& state, int& selected);

}  // namespace holdout
