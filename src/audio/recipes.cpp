#include "audio/recipes.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

using enum Partial::Kind;

constexpr float usual_size = 0.3F;

// How many times deeper than the usual a thing of this size sounds. In life it is in proportion, but then a house would
// be too deep to hear.
float depth_of(float size) { return std::pow(std::clamp(size, 0.04F, 12.0F) / usual_size, 0.55F); }

// A bubble rings by its size, and rises in pitch as it nears the surface.
Partial bubble(float gain, float hertz) {
  const float decay = 0.016F * std::sqrt(900 / hertz);
  return {.gain = gain, .hertz = hertz, .decay = decay, .attack = 0.001F, .bend = 1.9F, .bend_time = 5 * decay};
}

Partial grain_of(const Timbre& timbre, float gain) {
  if (timbre.wet) return bubble(gain, timbre.grain_hertz);
  return {.kind = noise, .gain = gain, .hertz = timbre.grain_hertz, .decay = 0.004F, .focus = 2};
}

// A soft blow lasts longer, and so cannot stir the higher modes.
void add_ring(Sound& sound, const Timbre& timbre, float depth, float hardness, float gain, Random& random) {
  if (timbre.ring_gain == 0) return;
  const float hertz = timbre.ring_hertz / depth * random.between(0.88F, 1.14F);
  const float decay = timbre.ring_decay * std::sqrt(depth) * (0.5F + 0.5F * hardness);
  gain *= timbre.ring_gain;
  sound.partials.push_back({.gain = gain, .hertz = hertz, .decay = decay});
  for (const float ratio : timbre.overtones) {
    gain *= 0.4F + 0.4F * hardness;
    sound.partials.push_back({.gain = gain * random.between(0.5F, 1.1F),
                              .hertz = hertz * ratio * random.between(0.95F, 1.05F),
                              .decay = decay / std::sqrt(ratio)});
  }
}

void add_contact(Sound& sound, const Timbre& timbre, float depth, float gain, Random& random) {
  const float spread = std::sqrt(depth);
  sound.partials.push_back({.kind = noise,
                            .gain = gain * timbre.noise_gain,
                            .hertz = timbre.noise_hertz / spread * random.between(0.85F, 1.2F),
                            .decay = timbre.noise_decay * depth,
                            .attack = timbre.noise_attack,
                            .focus = 0.9F});
  sound.scatter(grain_of(timbre, 0.4F * gain), static_cast<int>(static_cast<float>(timbre.grains) * spread),
                0.14F * depth, 0.9F, random);
}

// The ground gives under a weight.
void add_thud(Sound& sound, float depth, float gain, Random& random) {
  const float hertz = 150 / std::sqrt(depth) * random.between(0.85F, 1.15F);
  sound.partials.push_back({.gain = 0.6F * gain,
                            .hertz = hertz,
                            .decay = 0.022F * depth,
                            .attack = 0.002F,
                            .bend = 0.6F,
                            .bend_time = 0.05F});
  sound.partials.push_back({.kind = rumble, .gain = 0.7F * gain, .hertz = 1.6F * hertz, .decay = 0.035F * depth});
}

}  // namespace

Sound impact_sound(const Timbre& piece, float size, const Timbre& struck, Random& random) {
  const float depth = depth_of(size);
  const float hardness = std::min(piece.hardness, struck.hardness);
  Sound sound;
  add_ring(sound, piece, depth, hardness, 0.3F + 0.3F * hardness, random);
  add_ring(sound, struck, 1.5F * depth, hardness, 0.3F * hardness, random);
  add_contact(sound, piece, depth, 0.25F + 0.35F * struck.hardness, random);
  add_contact(sound, struck, depth, 0.25F + 0.3F * piece.hardness, random);
  add_thud(sound, depth, std::min(0.25F * depth, 0.7F) * (0.3F + 0.7F * std::sqrt(piece.hardness)), random);
  return sound;
}

// The heel, and then the ball of the foot, more lightly.
Sound step_sound(const Timbre& ground, Random& random) {
  constexpr float sole = 0.4F;
  Sound sound;
  add_ring(sound, ground, 1.5F, sole, 0.25F, random);
  add_contact(sound, ground, 0.9F, 0.5F, random);
  const float roll = random.between(0.06F, 0.09F);
  for (Partial& partial : sound.partials) partial.delay += roll;
  add_ring(sound, ground, 1.9F, sole, 0.5F, random);
  add_contact(sound, ground, 1.2F, 0.7F, random);
  add_thud(sound, 1.1F, ground.wet ? 0.1F : 0.4F, random);
  return sound;
}

// One crack that runs, and then the pieces.
Sound breaking_sound(const Timbre& timbre, float size, Random& random) {
  const float depth = depth_of(size);
  const float seconds = 0.22F * depth;
  const int pieces = static_cast<int>(std::min(9 * depth, 40.0F));
  Sound sound;
  add_contact(sound, timbre, 1.5F * depth, 0.6F, random);
  add_thud(sound, depth, std::min(0.2F * depth, 0.5F) * timbre.hardness, random);
  sound.scatter({.kind = noise, .gain = 0.9F * timbre.hardness, .hertz = 1.4F * timbre.noise_hertz, .decay = 0.003F},
                pieces / 2, 0.3F * seconds, 0.8F, random);
  sound.scatter(grain_of(timbre, 0.5F), pieces, 1.5F * seconds, 1.3F, random);
  if (timbre.ring_gain == 0) return sound;
  // Shards that ring for long are heard as notes, and the rest as knocks.
  const bool rings = timbre.ring_decay > 0.05F;
  sound.scatter({.kind = rings ? tone : noise,
                 .gain = rings ? 0.3F : 0.7F,
                 .hertz = 1.8F * timbre.ring_hertz,
                 .decay = 0.6F * timbre.ring_decay,
                 .focus = 5},
                pieces, 2 * seconds, 1.2F, random);
  return sound;
}

// Fibres and faces stick and slip, faster and faster.
Sound groan_sound(const Timbre& timbre, float size, Random& random) {
  const float depth = depth_of(size);
  Sound sound{{{.kind = rumble, .gain = 0.5F, .hertz = 110, .decay = 0.08F * depth, .attack = 0.15F}}};
  if (timbre.ring_gain == 0) return sound;
  constexpr int slips = 26;
  float time = 0;
  for (int i = 0; i < slips; ++i) {
    const float along = static_cast<float>(i) / slips;
    sound.partials.push_back({.kind = noise,
                              .gain = random.between(0.3F, 0.8F) * (0.4F + 2.4F * along * (1 - along)),
                              .hertz = timbre.ring_hertz * (1.5F + 0.6F * along) / std::sqrt(depth),
                              .decay = 0.012F,
                              .delay = time,
                              .focus = 7});
    time += (0.05F - 0.035F * along) * random.between(0.7F, 1.3F);
  }
  return sound;
}

// The shock is a click of every pitch. The fireball then roars, duller as it grows, and the land returns it as thunder.
// Times go with the radius.
Sound blast_sound(float radius, Random& random) {
  const float scale = std::pow(std::clamp(radius, 0.3F, 30.0F) / 2, 0.45F) * random.between(0.9F, 1.1F);
  Sound sound{{
      {.kind = rumble, .gain = 0.6F, .hertz = 7000, .decay = 0.009F * scale},
      {.kind = rumble, .gain = 0.6F, .hertz = 2600, .decay = 0.17F * scale, .bend = 0.07F, .bend_time = 0.22F * scale},
      {.gain = 0.55F, .hertz = 105 / scale, .decay = 0.13F * scale, .bend = 0.38F, .bend_time = 0.08F * scale},
      {.kind = rumble, .gain = 0.3F, .hertz = 120 / std::sqrt(scale), .decay = 0.5F * scale, .attack = 0.06F},
  }};
  sound.scatter({.kind = rumble, .gain = 0.25F, .hertz = 260, .decay = 0.14F * scale, .attack = 0.03F, .delay = 0.2F},
                6, 1.4F * scale, 0.7F, random);
  sound.scatter({.kind = noise, .gain = 0.3F, .hertz = 1800, .decay = 0.004F, .delay = 0.02F}, 14, 0.4F * scale, 1.2F,
                random);
  return sound;
}

// A slap, the gulp of the hollow closing, and spray that rains back.
Sound splash_sound(float size, Random& random) {
  const float depth = depth_of(size);
  Sound sound{{
      {.kind = noise, .gain = 0.55F, .hertz = 1300 / std::sqrt(depth), .decay = 0.035F * depth, .attack = 0.004F},
      {.kind = noise, .gain = 0.22F, .hertz = 3400, .decay = 0.11F * depth, .attack = 0.05F * depth},
      {.kind = rumble, .gain = std::min(0.15F * depth, 0.5F), .hertz = 220, .decay = 0.06F * depth, .attack = 0.01F},
  }};
  sound.partials.emplace_back(bubble(0.4F, 380 / depth * random.between(0.8F, 1.25F))).delay = 0.06F * depth;
  Partial drop = bubble(0.3F, 1300);
  drop.delay = 0.05F;
  sound.scatter(drop, static_cast<int>(9 * depth), 0.45F * depth, 1.3F, random);
  return sound;
}

Sound hiss_sound(Random& random) {
  Sound sound{{{.kind = noise,
                .gain = 0.7F,
                .hertz = 6000,
                .decay = 0.3F,
                .attack = 0.03F,
                .bend = 0.7F,
                .bend_time = 0.5F,
                .focus = 1.3F}}};
  sound.scatter({.kind = noise, .gain = 0.6F, .hertz = 3500, .decay = 0.002F}, 14, 0.6F, 1, random);
  return sound;
}

// Flames flutter, sap hisses, and pockets of steam burst. A large fire is mostly roar.
Sound fire_sound(float area, Random& random) {
  const float fury = area / (area + 12);
  Sound sound{{
      {.kind = rumble,
       .gain = (0.2F + 0.3F * fury) * random.between(0.6F, 1.1F),
       .hertz = (170 + 200 * fury) * random.between(0.7F, 1.4F),
       .decay = 0.16F,
       .attack = stretch_seconds},
      {.kind = noise, .gain = random.between(0.015F, 0.04F), .hertz = 3600, .decay = 0.16F, .attack = stretch_seconds},
  }};
  sound.scatter({.kind = noise, .gain = 1, .hertz = 2800, .decay = 0.0012F, .focus = 1},
                1 + random.below(3 + static_cast<int>(7 * fury)), 2 * stretch_seconds, 1.2F, random);
  if (random.unit() < 0.25F)
    sound.scatter({.kind = noise, .gain = 1.2F, .hertz = 900, .decay = 0.006F, .focus = 3}, 1, stretch_seconds, 0.7F,
                  random);
  return sound;
}

// All the sound of water is bubbles. In a brook each is heard, and in a torrent they merge into noise.
Sound current_sound(float speed, Random& random) {
  const float fury = std::min(speed / 4, 1.0F);
  const auto wash = [&](Partial::Kind kind, float gain, float hertz) {
    return Partial{kind, gain * random.between(0.8F, 1.1F), hertz * random.between(0.85F, 1.2F), 0.2F, stretch_seconds};
  };
  Sound sound{{wash(noise, 0.12F + 0.3F * fury, 900 + 500 * fury), wash(rumble, 0.35F * fury, 260)}};
  sound.scatter(bubble(0.4F - 0.2F * fury, 950), 10, 2 * stretch_seconds, 1.3F, random);
  return sound;
}

}  // namespace talus
