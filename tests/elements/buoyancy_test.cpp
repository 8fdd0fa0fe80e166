#include <algorithm>

#include "elements/scene.hpp"

namespace talus::test {
namespace {

// A tank with 4 m of water at rest.
class Afloat : public AtBothSizes {
 protected:
  void SetUp() override {
    scene.build_tank({{-4, 0, -3}, {4, 5, 3}});
    scene.fill(DBox{{-4, 0, -3}, {4, 4, 3}}, "water");
    ASSERT_TRUE(scene.comes_to_rest(3));
  }

  VolumeId launch_raft(const Quat& rotation = {1, 0, 0, 0}, std::string_view material = "wood") {
    return scene.add({.boxes = {{{-1, 0, -2}, {2, thickness, 2}}}, .pose = {{0, 5.5, 0}, rotation}}, material);
  }
  Vec3 up_of(VolumeId body) const { return scene.body(body).rotation * Vec3(0, 1, 0); }

  double thickness = std::max(GetParam(), 0.3);
};
INSTANTIATE_TEST_SUITE_P(Sizes, Afloat, both_sizes);

TEST_P(Afloat, ARaftRightsItselfFloatsAtItsDensityAndSleeps) {
  const VolumeId raft = launch_raft(turned(1, {0, 0, 1}));
  int splashes = 0;
  for (int tick = 0; tick < 60; ++tick)
    splashes += static_cast<int>(std::ranges::count(scene.simulation.step().splashes, raft, &Splash::body));
  EXPECT_EQ(splashes, 1);
  ASSERT_TRUE(scene.settle(20 * ticks_per_second));
  EXPECT_NEAR((4 - scene.body(raft).position.y) / thickness + 0.5, 0.7, 0.02);
  EXPECT_GT(std::abs(up_of(raft).y), 0.999);
}

TEST_P(Afloat, LightChipsStopBobbing) {
  const double edge = scene.size();
  scene.add({.boxes = {{DVec3(0), {3 * edge, edge, 2 * edge}}}, .pose = {{-3, 4.2, -2}}}, "leaves");
  scene.add({.boxes = {{DVec3(0), DVec3(2 * edge)}}, .pose = {{1, 4.2, 0}}}, "leaves");
  EXPECT_TRUE(scene.settle(20 * ticks_per_second));
}

TEST_P(Afloat, StoneSinksMoreSlowlyThanItFalls) {
  const VolumeId stone = scene.add({.boxes = {{DVec3(0), DVec3(1)}}, .pose = {{0, 3, 0}}});
  scene.run(0.8);
  EXPECT_GT(scene.body(stone).position.y, 1.5);
  ASSERT_TRUE(scene.settle(10 * ticks_per_second));
  EXPECT_NEAR(scene.body(stone).position.y, 0.5, 0.02);
}

TEST_P(Afloat, MixedWreckageTiltsToItsHeavyEnd) {
  scene.fill(DBox{{-3, 5, 0}, {3, 6, 1}}, "planks");
  scene.fill(DBox{{2, 5, 0}, {3, 6, 1}}, "plaster");
  scene.fill(DBox{{0, 6, 0}, {1, 7, 1}});
  const VolumeId wreck = scene.carve(DBox{{0, 6, 0}, {1, 7, 1}}).bodies.at(0);
  ASSERT_TRUE(scene.settle(30 * ticks_per_second));
  EXPECT_LT((scene.body(wreck).rotation * Vec3(1, 0, 0)).y, -0.07);
  EXPECT_GT(scene.body(wreck).position.y, 3);
}

TEST_P(Afloat, ASleepingFloaterFollowsTheWaterDown) {
  const VolumeId raft = launch_raft();
  ASSERT_TRUE(scene.settle(20 * ticks_per_second));
  scene.fill(DBox{{-4, 3, -3}, {-3, 4, 3}}, "air");
  scene.run(30);
  EXPECT_NEAR(scene.body(raft).position.y, 3.875 - 0.2 * thickness, 0.04);
  EXPECT_TRUE(scene.settle(30 * ticks_per_second));
}

TEST_P(Afloat, WoodSinksOnlyWithWaterlogging) {
  const VolumeId raft = launch_raft();
  scene.run(70);
  EXPECT_GT(scene.body(raft).position.y, 3.5);
  scene.simulation.elements().configure({.weathering = false, .waterlogging = true});
  scene.run(20);
  EXPECT_GT(scene.body(raft).position.y, 3);
  scene.run(60);
  EXPECT_LT(scene.body(raft).position.y, 0.6);
}

TEST_P(Afloat, ThePlayerFloatsDivesAndClimbsOut) {
  Player& player = scene.simulation.player();
  EXPECT_TRUE(player.place({0, 7, 0}));
  std::size_t splashes = 0;
  for (int tick = 0; tick < 8 * ticks_per_second; ++tick) splashes += scene.simulation.step().splashes.size();
  EXPECT_EQ(splashes, 1U);
  EXPECT_TRUE(player.state()->swimming);
  EXPECT_NEAR(player.state()->position.y + player_eye_height, 4.2, 0.1);

  EXPECT_TRUE(player.rise(-2));
  scene.run(3);
  EXPECT_LT(player.state()->position.y, 0.1);
  EXPECT_TRUE(player.rise(0));
  scene.run(10);
  EXPECT_TRUE(player.walk({4, 0}));
  scene.run(1);
  EXPECT_NEAR(player.state()->position.x, 2.2, 0.3);
  scene.run(1);
  player.jump();
  EXPECT_TRUE(scene.run_until(2, [&] { return player.state()->position.x > 4; })) << "over a bank 1 m high";
}

TEST_P(Afloat, ThePlayerWadesMoreSlowlyThanItWalks) {
  scene.fill(DBox{{-4, 1, -3}, {4, 4, 3}}, "air");
  Player& player = scene.simulation.player();
  EXPECT_TRUE(player.place({-3, 0, 0}));
  EXPECT_TRUE(player.walk({4, 0}));
  scene.run(1);
  EXPECT_TRUE(player.state()->grounded);
  EXPECT_FALSE(player.state()->swimming);
  EXPECT_NEAR(player.state()->position.x, -0.5, 0.3);
}

class Drift : public AtBothSizes {};
INSTANTIATE_TEST_SUITE_P(Sizes, Drift, both_sizes);

TEST_P(Drift, AFloodCarriesACrateAndStrandsIt) {
  scene.build_tank({{-12, -3, -1}, {15, 4, 2}});
  scene.fill(DBox{{-12, -3, -1}, {5, 0, 2}});
  const VolumeId crate = scene.add({.boxes = {{DVec3(0), DVec3(1)}}, .pose = {{-6, 0, 0}}}, "planks");
  ASSERT_TRUE(scene.settle(120));
  scene.fill(DBox{{-12, 0, -1}, {-8, 3, 2}}, "water");
  scene.run(5);
  EXPECT_GT(scene.body(crate).position.x, -3);
  EXPECT_TRUE(scene.comes_to_rest(90));
  EXPECT_TRUE(scene.settle(30 * ticks_per_second));
}

}  // namespace
}  // namespace talus::test
