#include "scene/sounds.hpp"

#include <cmath>

namespace holdout {
namespace {

using enum Partial::Kind;

// Notes one after another, in semitones from A.
Sound tune(std::initializer_list<float> notes, float gap, float decay, float gain) {
  Sound sound;
  float delay = 0;
  for (const float note : notes) {
    for (const float overtone : {1.0F, 2.0F, 3.0F}) {
      sound.partials.push_back({.gain = gain / (overtone * overtone),
                                .hertz = 440 * std::exp2(note / 12) * overtone,
                                .decay = decay,
                                .attack = 0.1F * decay,
                                .delay = delay});
    }
    delay += gap;
  }
  return sound;
}

Sound whoosh(float gain) {
  return {{{.kind = noise, .gain = gain, .hertz = 700, .decay = 0.07F, .attack = 0.04F, .bend = 2.5F, .focus = 1.5F}}};
}

Sound thump(float hertz, float gain) {
  return {{{.gain = gain, .hertz = hertz, .decay = 0.05F, .bend = 0.5F, .bend_time = 0.04F},
           {.kind = noise, .gain = 0.6F * gain, .hertz = 7 * hertz, .decay = 0.02F}}};
}

Sound report_of(const Weapon& weapon) {
  if (weapon.look == "acid")
    return {{{.gain = 0.5F, .hertz = 170, .decay = 0.08F, .bend = 3.2F}, whoosh(0.3F).partials[0]}};
  if (weapon.lob > 0) return whoosh(0.35F);
  const auto heft = static_cast<float>(0.5 + 3 * weapon.kick);
  Sound sound{{{.kind = noise, .gain = 0.6F, .hertz = 2100 / heft, .decay = 0.03F * heft, .focus = 0.4F},
               {.gain = 0.5F * heft, .hertz = 210 / heft, .decay = 0.045F * heft, .bend = 0.35F, .bend_time = 0.04F}}};
  if (weapon.blast.x > 0)
    sound.partials.push_back(
        {.kind = noise, .gain = 0.5F, .hertz = 900, .decay = 0.25F, .bend = 0.4F, .bend_time = 0.4F});
  return sound;
}

// The larger, the deeper.
Sound cry_of(const Species& species, float seconds, float bend, float pitch) {
  const float hertz = pitch * 260 / static_cast<float>(species.size.y);
  return {
      {{.gain = 0.3F, .hertz = hertz, .decay = seconds, .attack = 0.01F, .bend = bend, .bend_time = seconds},
       {.gain = 0.2F, .hertz = 1.48F * hertz, .decay = seconds, .attack = 0.01F, .bend = bend, .bend_time = seconds},
       {.kind = noise, .gain = 0.3F, .hertz = 4 * hertz, .decay = seconds, .bend = bend, .focus = 3}}};
}

Sound sound_of(const Rules& rules, const Happening& happening) {
  using enum Happening::Kind;
  const float pitch = Random(happening.serial).between(0.9F, 1.12F);
  switch (happening.kind) {
    case fired:
      return report_of(rules.weapons[happening.what]);
    case struck:
      if (rules.weapons[happening.what].look != "acid") return thump(420 * pitch, 0.12F);
      return {{{.kind = noise, .gain = 0.3F, .hertz = 5200, .decay = 0.2F, .attack = 0.02F}}};
    case wounded:
      return thump(190 * pitch, 0.3F);
    case killed:
      return cry_of(rules.enemies[happening.what], 0.14F, 0.45F, pitch);
    case attacked:
      return cry_of(rules.enemies[happening.what], 0.07F, 1.3F, pitch);
    case gained:
      return tune({12 * pitch, 12 * pitch + 7}, 0.05F, 0.04F, 0.12F);
    case lacked:
      return thump(900, 0.2F);
    case crafted:
      return tune({3, 7, 10}, 0.06F, 0.06F, 0.18F);
    case hurt:
      return thump(110, 0.9F);
    case healed:
      return tune({0, 4, 7, 12}, 0.07F, 0.15F, 0.15F);
    case dashed:
      return whoosh(0.5F);
    case swung:
      return thump(330 * pitch, 0.45F);
    case built:
      return thump(150 * pitch, 0.6F);
    case dusk:
      return tune({-24, -21, -18, -24}, 0.55F, 0.6F, 0.4F);
    case dawn:
      return tune({-9, -5, -2, 3, 7}, 0.18F, 0.5F, 0.2F);
    case boss:
      return cry_of(rules.enemies[happening.what], 0.8F, 0.6F, 1);
  }
  return {};
}

}  // namespace

void play_sound(Mixer& mixer, const Rules& rules, const Happening& happening) {
  const bool is_everywhere = happening.kind >= Happening::Kind::dusk;
  mixer.play(synthesise(sound_of(rules, happening), happening.serial),
             is_everywhere ? Cue() : Cue{.at = happening.at, .loudness = 1.3F});
}

}  // namespace holdout
