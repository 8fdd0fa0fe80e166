#include "film.hpp"

#include <cstring>

#include "audio/listening.hpp"
#include "film_camera.hpp"
#include "process.hpp"
#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/core/compression.hpp"

namespace talus::test {
namespace {

class Films : public testing::Test {
 protected:
  Process::Outcome talus(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), TALUS_PROGRAM);
    return Process({arguments, "", folder.path(), true}).finish();
  }
  Process::Outcome film_small(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"film", "--size", "65,48", "--quality", "low", "--set", "view_distance=20",
                                         "--set", "shadows=false"});
    return talus(arguments);
  }
  std::string bytes(const std::string& name) const { return bytes_of(folder.file(name)); }
  Heard sound_of(const std::string& name) const {
    const std::string wav = bytes(name);
    EXPECT_EQ(wav.substr(0, 4) + wav.substr(8, 4), "RIFFWAVE");
    std::vector<std::int16_t> samples((wav.size() - 44) / 2);
    std::memcpy(samples.data(), &wav[44], 2 * samples.size());
    Heard heard;
    for (const std::int16_t sample : samples) heard.stereo.push_back(static_cast<float>(sample) / 32'767);
    return heard;
  }
  std::vector<std::string> files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.path()))
      names.push_back(entry.path().filename());
    std::ranges::sort(names);
    return names;
  }

  ScratchFolder folder;
  std::string script = folder.write("blast.jsonl", R"({"do": "world", "level": "flat"}
{"do": "camera", "at": [0, 1.6, 0], "look": [0, 0, -1]}
{"do": "body", "boxes": [[[0, 0, 0], [1, 1, 1]]], "material": "wood", "at": [-2, 1, -3], "velocity": [20, 0, 0]}
{"do": "step", "ticks": 12}
{"do": "shot", "file": "unwanted.png"}
{"do": "blast", "at": [6, 0, 0], "radius": 1}
{"do": "step", "ticks": 48})");
};

TEST_F(Films, ABlastIsHeardWithoutClippingAndLouderInTheNearerEar) {
  ASSERT_EQ(talus({"film", script, "-o", "blast.wav"}).status, 0);
  const Heard heard = sound_of("blast.wav");
  EXPECT_EQ(heard.stereo.size(), 2U * sample_rate);
  EXPECT_NEAR(heard.onset(1), 0.22, 0.02);
  EXPECT_GT(heard.peak(), 0.3);
  EXPECT_LT(heard.peak(), 0.9);
  EXPECT_GT(heard.level(1), 2 * heard.level(0));
  EXPECT_EQ(files(), (std::vector<std::string>{"blast.jsonl", "blast.wav"}));
}

TEST_F(Films, ARecordingSoundsAsItsScriptDoesAndSlowMotionIsLongerAndDeeper) {
  std::string unshot = bytes("blast.jsonl");
  folder.write("blast.jsonl", unshot.insert(unshot.find(R"({"do": "shot")"), "#"));
  ASSERT_EQ(talus({"run", script, "--record", "blast.talus"}).status, 0);
  ASSERT_EQ(talus({"film", script, "-o", "script.wav"}).status, 0);
  ASSERT_EQ(talus({"film", "blast.talus", "-o", "recording.wav"}).status, 0);
  EXPECT_TRUE(bytes("script.wav") == bytes("recording.wav"));
  ASSERT_EQ(talus({"film", "blast.talus", "-o", "slow.wav", "--slow", "4", "--from", "0.1"}).status, 0);
  const Heard slow = sound_of("slow.wav");
  EXPECT_EQ(slow.stereo.size(), 2U * sample_rate * 36 / 10);
  EXPECT_NEAR(slow.onset(1), 0.45, 0.06);
  EXPECT_LT(slow.brightness(), sound_of("script.wav").brightness());
}

TEST_F(Films, SlowFramesWithinOneTickDiffer) {
  const auto outcome = film_small({script, "-o", "frames", "--from", "0.1", "--seconds", "0.02", "--slow", "6"});
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  EXPECT_TRUE(bytes("frames/00000.png") != bytes("frames/00001.png"));
  EXPECT_TRUE(bytes("frames/00001.png") != bytes("frames/00002.png"));
  EXPECT_FALSE(std::filesystem::exists(folder.file("frames/00003.png")));
  EXPECT_EQ(sound_of("frames/sound.wav").stereo.size(), 2U * sample_rate / 10);
}

TEST_F(Films, AModelBecomesAnAnimatedPngWithSoundChunksInSequence) {
  const std::string castle = TALUS_SOURCE_DIR "/examples/castle.vox";
  const auto outcome = film_small({castle, "-o", "a.png", "--seconds", "1.5", "--fps", "2"});
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  const std::string png = bytes("a.png");
  const auto word = [&](std::size_t at) {
    std::uint32_t value = 0;
    std::memcpy(&value, &png.at(at), 4);
    return std::byteswap(value);
  };
  std::string types;
  std::uint32_t sequence = 0;
  for (std::size_t at = 8; at < png.size(); at += 12 + word(at)) {
    const std::string type = png.substr(at + 4, 4);
    EXPECT_EQ(word(at + 8 + word(at)), crc32_of(png.substr(at + 4, 4 + word(at))));
    if (type == "acTL" || type[0] == 'f') {
      EXPECT_EQ(word(at + 8), type == "acTL" ? 3 : sequence++);
    }
    if (type != "sRGB" && !types.ends_with(type)) types += ' ' + type;
  }
  EXPECT_EQ(types, " IHDR acTL fcTL IDAT fcTL fdAT fcTL fdAT IEND");
}

TEST_F(Films, AnMp4HasItsFramesAndItsSound) {
  if (!is_installed("ffprobe")) GTEST_SKIP() << "ffmpeg is not installed";
  const auto outcome = film_small({script, "--output=-a: b.mp4", "--fps", "3"});
  ASSERT_EQ(outcome.status, 0) << outcome.output;
  const std::string streams =
      Process({{"ffprobe", "-v", "error", "-show_streams", folder.file("-a: b.mp4")}}).finish().output;
  for (const char* line : {"width=66\n", "nb_frames=3\n", "channels=2\n"}) EXPECT_TRUE(streams.contains(line)) << line;
  EXPECT_EQ(files().size(), 2U);
}

TEST_F(Films, WhatCannotBeFilmedIsRefusedWithItsCauseAndLeavesTheEarlierFilm) {
  folder.write("a.wav", "earlier");
  folder.write("bad.jsonl",
               "{\"do\": \"world\", \"level\": \"void\"}\n{\"do\": \"step\"}\n{\"do\": \"blats\"}\n{\"do\": \"step\"}");
  folder.write("still.jsonl", R"({"do": "status"})");
  folder.write("keys.jsonl", "{\"time\": 1}\n{\"time\": 1}");
  const std::vector<std::string> before = files();
  using Words = std::vector<std::string>;
  for (auto [arguments, cause] : {std::pair(Words{"bad.jsonl", "-o", "a.wav"}, "bad.jsonl:3: unknown command"),
                                  {{"still.jsonl", "-o", "a.wav"}, "no time passes"},
                                  {{"lost.jsonl", "-o", "a.wav"}, "cannot read lost.jsonl"},
                                  {{script, "-o", "a.wav", "--from", "2"}, "ends after 1.00 s"},
                                  {{script, "-o", "a.wav", "--seconds", "4000"}, "at most an hour"},
                                  {{script, "-o", "a.wav", "--keys", "keys.jsonl"}, "keys.jsonl:2: \"time\""},
                                  {{script, "-o", "a.wav", "--set", "gravity=1"}, "belongs in a script"},
                                  {{script, "-o", "a.wav", "--seed", "1"}, "has its own"},
                                  {{script, "-o", "a.jpg"}, "a film is .mp4"},
                                  {{script, "-o", "nowhere/a.png"}, "cannot write nowhere/a.png"},
                                  {{script, "-o", script}, "would replace"}}) {
    arguments.insert(arguments.begin(), "film");
    const auto outcome = talus(arguments);
    EXPECT_EQ(outcome.status, 1) << cause;
    EXPECT_TRUE(outcome.output.contains(cause)) << outcome.output;
  }
  const auto bare =
      Process({{"env", "PATH=", TALUS_PROGRAM, "film", script, "-o", "a.mp4"}, "", folder.path(), true}).finish();
  EXPECT_TRUE(bare.status == 1 && bare.output.contains("not on PATH")) << bare.output;
  EXPECT_EQ(talus({"film", script, "-o", "a.wav", "--slow", "nan"}).status, 2);
  EXPECT_EQ(bytes("a.wav"), "earlier");
  EXPECT_EQ(files(), before);
}

TEST_F(Films, TheCameraGoesThroughItsKeysOrCirclesWhatItLooksAt) {
  Host host(1);
  must(host, R"({"do": "world", "level": "flat"})");
  const Viewpoint own{{0, 3, 4}, {0, -0.6F, -0.8F}};
  FilmCamera circling = FilmCamera::from({.orbit = 45}).value();
  circling.follow(own, host.simulation(), true, 1);
  EXPECT_LT(glm::distance(circling.view(3, 0).eye.position, DVec3(4, 3, 0)), 1e-5);
  EXPECT_LT(glm::distance(circling.view(3, 0).eye.look, Vec3(-0.8, -0.6, 0)), 1e-5);

  FilmCamera keyed =
      FilmCamera::from({.keys = folder.write("keys", R"({"time": 1, "at": [0, 1, 0], "target": [2, 1, -5]}
{"time": 2, "at": [2, 1, 0], "slow": 4, "field_of_view": 30}
{"time": 3, "at": [4, 9, 0], "slow": 2})")})
          .value();
  keyed.follow(own, host.simulation(), true, 0);
  EXPECT_EQ(keyed.view(0, 0).eye.position, DVec3(0, 1, 0));
  EXPECT_EQ(keyed.view(2, 0).eye.look, Vec3(0, 0, -1));
  EXPECT_EQ(keyed.view(9, 0).field_of_view, 30);
  EXPECT_EQ(keyed.view(1.7, 0).eye.position.y, 1) << "it does not dip before it climbs";
  EXPECT_NEAR(keyed.view(2.01, 0).eye.position.x - keyed.view(1.99, 0).eye.position.x, 0.04, 0.001);
  EXPECT_EQ(keyed.slowness(2.5), 3);
}

}  // namespace
}  // namespace talus::test
