#include "mario.hpp"

#include "audio/listening.hpp"
#include "process.hpp"
#include "sha1.hpp"
#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::test {
namespace {

class MarioBridge : public testing::Test {
 protected:
  MarioBridge() { must(host, R"({"do": "world", "level": "flat"})"); }

  void play(int ticks, const Mario::Controls& controls = {}) {
    for (int tick = 0; tick < ticks; ++tick) {
      host.step();
      for (const Message& command : mario.advance(*host.snapshot(), controls, tick_seconds)) must(host, command);
    }
  }
  void pound() {
    play(2, {.jump = true});
    play(10);
    play(2, {.crouch = true});
    play(60);
  }

  ScratchFolder folder;
  MarioFiles files{TALUS_SM64_DOUBLE, folder.write("rom.z64", "abc"), "a9993e364706816aba3e25717850c26c9cd0d89d"};
  Host host{1};
  Mario mario{Sm64Library::open(files).value(), 125};
};

TEST_F(MarioBridge, HeWalksOnVoxelsAtHisOwnPaceFarFromTheOriginAndIsDrawnBetweenTicks) {
  must(host, R"({"do": "fill", "box": [[900010, 0, -3], [900090, 0.3, 3]], "material": "brick"})");
  ASSERT_TRUE(mario.enter(*host.snapshot(), {900'000, 0, 0}));
  const Mario::Controls onwards{.look = {1, 0, 0}, .stick = {0, 1}};
  play(480, onwards);
  EXPECT_LT(glm::distance(mario.feet(), DVec3(900'000 + 239 * 32 / 125.0, 0.3, 0)), 0.01);
  const double before = mario.feet().x;
  play(1, onwards);
  EXPECT_NEAR(mario.feet().x - before, 16 / 125.0, 1e-4);
  EXPECT_LT(glm::distance(host.simulation().player().state()->position, mario.feet()), 0.2);
  const Figures::Skin skin = mario.skin();
  ASSERT_EQ(skin.vertices.size(), 36U);
  EXPECT_NEAR(skin.vertices[1].position.y, 160 / 125.0, 1e-4);
}

TEST_F(MarioBridge, HeRidesATurnedBodyOutlivesItAndKicksAnother) {
  must(
      host,
      R"({"do": "body", "boxes": [[[-2, 0, -2], [2, 0.5, 2]]], "material": "wood", "at": [0, 2, 0], "rotation": [0.1, 0.5, 0.15, 1], "velocity": [1, 0, 0], "kinematic": true}
{"do": "body", "boxes": [[[0, 0, 0], [0.5, 0.5, 0.5]]], "material": "wood", "at": [2.7, 0, -1]})");
  ASSERT_TRUE(mario.enter(*host.snapshot(), {1, 4, 0}));
  play(120);
  EXPECT_NEAR(mario.feet().x, 3, 0.1);
  EXPECT_NEAR(mario.feet().y, host.simulation().raycast(mario.feet() + DVec3(0, 1, 0), {0, -1, 0}, 9)->at.y, 0.03);
  must(host, R"({"do": "remove", "body": 1})");
  play(90);
  EXPECT_NEAR(mario.feet().y, 0, 0.01);
  play(4, {.attack = true});
  EXPECT_LT(host.simulation().physics().body(2)->velocity.z, -6);
}

TEST_F(MarioBridge, HisPoundDigsAndAfterATripleJumpRaisesAMound) {
  ASSERT_TRUE(mario.enter(*host.snapshot(), DVec3(0)));
  pound();
  EXPECT_NEAR(mario.feet().y, -0.5, 0.11);
  play(2, {.jump = true});
  play(60, {.stick = {1, 0}});
  pound();
  EXPECT_NEAR(mario.feet().y, 1.2, 0.11);
}

TEST_F(MarioBridge, HisSoundKeepsItsPitch) {
  Mixer mixer;
  mixer.play(mario.sound());
  ASSERT_TRUE(mario.enter(*host.snapshot(), DVec3(0)));
  play(8);
  Heard heard;
  heard.record(mixer, 0.1);
  EXPECT_NEAR(heard.brightness(), 1000, 10);
}

TEST_F(MarioBridge, TheWrongFilesAreRefusedAndTheRightOnesRemembered) {
  EXPECT_EQ(sha1_of(std::string(1'000'000, 'a')), "34aa973cd4c4daa4f61eeb2bdbad27316534016f");
  EXPECT_EQ(sha1_of("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq"),
            "84983e441c3bd26ebaae4aa1f95129e5e54670f1");
  ASSERT_EQ(setenv("XDG_CONFIG_HOME", folder.path().c_str(), 1), 0);
  const auto outcome =
      Process({{TALUS_PROGRAM, "mario", "--library", files.library, "--rom", files.rom}, "", "", true}).finish();
  EXPECT_TRUE(outcome.status == 1 && outcome.output.contains("is not the US ROM")) << outcome.output;
  EXPECT_TRUE(remember_mario_files({files.rom, files.rom, files.rom_sha1}).error().message.contains("cannot load"));
  EXPECT_TRUE(recall_mario_files().error().message.contains("no libsm64 is set up"));
  ASSERT_TRUE(remember_mario_files(files));
  EXPECT_EQ(recall_mario_files().value().rom, files.rom);
  unsetenv("XDG_CONFIG_HOME");
}

}  // namespace
}  // namespace talus::test
