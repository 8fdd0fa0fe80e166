#pragma once

#include "play/game.hpp"

namespace holdout {

/// Plays the next tick of a running game by the built-in rules, with only the commands that a player has. It keeps
/// nothing from one tick to the next, so it can take up any saved game.
void play_a_tick(Host& host);

}  // namespace holdout
