#pragma once

#include "play/state.hpp"
#include "talus/audio/mixer.hpp"

namespace holdout {

/// Plays what the game adds to the world's own sounds.
void play_sound(Mixer& mixer, const Rules& rules, const Happening& happening);

}  // namespace holdout
