#include "audio/listening.hpp"

namespace talus::test {
namespace {

Sound steady(Partial::Kind kind = Partial::Kind::tone) {
  return {{{.kind = kind, .gain = 0.3F, .hertz = 500, .hold = std::numeric_limits<float>::infinity()}}};
}

Heard hear(const Sound& sound, const Cue& cue, const Ears& ears = {}) {
  Mixer mixer;
  mixer.listen(ears);
  mixer.play(sound, cue);
  Heard heard;
  heard.record(mixer, 0.4);
  return heard;
}

TEST(Mixing, ATonesPitchAndStrengthAreThoseAskedFor) {
  const Heard heard = hear(steady(), {});
  EXPECT_NEAR(heard.brightness(), 500, 5);
  EXPECT_NEAR(std::hypot(heard.level(0), heard.level(1)), 0.3 / std::numbers::sqrt2, 0.005);
}

TEST(Mixing, TheNearerEarGetsASoundSoonerAndLouderWhicheverWayTheHeadFaces) {
  const Heard right = hear(steady(), {DVec3(4, 0, 0)});
  EXPECT_GT(right.level(1), 2 * right.level(0));
  EXPECT_NEAR(right.onset(0) - right.onset(1), 0.00065, 0.0001);
  const Heard left = hear(steady(), {DVec3(4, 0, 0)}, {{.look = {0, 0, 1}}});
  EXPECT_GT(left.level(0), 2 * left.level(1));
}

TEST(Mixing, WhatIsFarIsLateAndFaintAndWaterMufflesIt) {
  const Sound hiss{{{.kind = Partial::Kind::noise, .gain = 0.3F, .hertz = 3000, .hold = 1}}};
  const Heard near = hear(hiss, {DVec3(0, 0, -3)});
  const Heard far = hear(hiss, {DVec3(0, 0, -37.3)});
  EXPECT_NEAR(far.onset() - near.onset(), 0.1, 0.004);
  EXPECT_LT(far.level(), near.level() / 10);
  EXPECT_LT(hear(hiss, {DVec3(0, 0, -3)}, {.submerged = true}).level(), near.level() / 4);
}

TEST(Mixing, AThousandLoudVoicesDoNotClipAndEndWhenStopped) {
  Mixer mixer;
  std::vector<VoiceId> voices(1000);
  for (VoiceId& voice : voices) voice = mixer.play(steady(), {.loudness = 50});
  Heard loud;
  loud.record(mixer, 0.2);
  EXPECT_GT(loud.peak(), 0.5);
  EXPECT_LT(loud.peak(), 0.9);
  for (const VoiceId voice : voices) mixer.stop(voice);
  loud.record(mixer, 0.02);
  Heard after;
  after.record(mixer, 0.1);
  EXPECT_LT(after.peak(), 1e-6);
}

TEST(Mixing, AVoiceCanBeMovedAndTheVolumeSilencesIt) {
  Mixer mixer;
  mixer.move(mixer.play(steady(), {DVec3(3, 0, 0)}), {-3, 0, 0});
  Heard heard;
  heard.record(mixer, 0.1);
  EXPECT_GT(heard.level(0), 2 * heard.level(1));
  mixer.set_volume(0);
  heard.record(mixer, 0.01);
  Heard after;
  after.record(mixer, 0.1);
  EXPECT_EQ(after.peak(), 0);
}

}  // namespace
}  // namespace talus::test
