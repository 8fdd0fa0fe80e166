// The sounds of a world. Each peaks at about 1, whatever its size: how loud it is, its cue says. Lengths are metres.
#pragma once

#include "audio/timbre.hpp"
#include "talus/audio/sound.hpp"

namespace talus {

/// A piece `size` across strikes something larger.
Sound impact_sound(const Timbre& piece, float size, const Timbre& struck, Random& random);
Sound step_sound(const Timbre& ground, Random& random);
/// So much crumbles, splinters or shatters.
Sound breaking_sound(const Timbre& timbre, float size, Random& random);
/// Something large tears loose.
Sound groan_sound(const Timbre& timbre, float size, Random& random);
Sound blast_sound(float radius, Random& random);
Sound splash_sound(float size, Random& random);
Sound hiss_sound(Random& random);

/// What goes on is made of overlapping sounds, one in each stretch of this many seconds.
inline constexpr float stretch_seconds = 0.2F;
/// `area` is m².
Sound fire_sound(float area, Random& random);
/// `speed` is m/s.
Sound current_sound(float speed, Random& random);

}  // namespace talus
