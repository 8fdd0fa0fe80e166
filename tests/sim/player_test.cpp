#include <algorithm>

#include "support/rig.hpp"

namespace talus::test {
namespace {

struct Walker : Rig {
  explicit Walker(const DVec3& feet = DVec3(0), double voxel_size = 0.1) : Rig(describe_level("flat", voxel_size)) {
    EXPECT_TRUE(player().place(feet));
  }

  Player& player() { return simulation.player(); }
  const PlayerState& state() { return player().state().value(); }
  const DVec3& walk(const DVec2& velocity, int ticks) {
    EXPECT_TRUE(player().walk(velocity));
    step(ticks);
    return state().position;
  }
};

TEST(Player, WalksAtTheSpeedAskedOnEitherScale) {
  for (const double voxel_size : {0.1, 1.0}) {
    Walker walker(DVec3(0), voxel_size);
    EXPECT_TRUE(walker.state().grounded);
    EXPECT_LT(glm::distance(walker.walk({4, -3}, 600), {40, 0, -30}), 1e-3);
    EXPECT_TRUE(walker.state().grounded);
  }
}

TEST(Player, JumpsOnlyFromTheGround) {
  Walker walker;
  double highest = 0;
  for (int tick = 0; tick < 70; ++tick) {
    if (tick < 40) walker.player().jump();
    highest = std::max(highest, walker.walk({0, 0}, 1).y);
  }
  EXPECT_NEAR(highest, 1.25, 0.005);
  EXPECT_TRUE(walker.state().grounded);
}

TEST(Player, StepsUpToKneeHeightAndNoHigher) {
  for (const auto& [height, climbs] : {std::pair(0.1, true), {0.55, true}, {0.6, false}}) {
    for (const double speed : {0.5, 4.3}) {
      Walker walker(DVec3(0), 0.05);
      walker.fill(DBox{{1, 0, -3}, {30, height, 3}});
      const DVec3 end = walker.walk({speed, 0}, 240);
      EXPECT_NEAR(end.y, climbs ? height : 0, 1e-3);
      EXPECT_NEAR(end.x, climbs ? speed * 4 : 0.7, 1e-3);
    }
  }
}

TEST(Player, KeepsToStairsGoingDown) {
  Walker walker({0, 2, 0});
  for (int i = 0; i < 10; ++i) walker.fill(DBox{{-1, 0, -1}, {0.5 + i * 0.3, 2 - i * 0.2, 1}});
  walker.step(1);
  for (int tick = 0; tick < 70; ++tick) {
    walker.walk({4.3, 0}, 1);
    ASSERT_TRUE(walker.state().grounded);
  }
  EXPECT_NEAR(walker.state().position.y, 0, 1e-3);
}

TEST(Player, SlidesAlongAWallAndStopsInACorner) {
  Walker walker;
  walker.fill(DBox{{1, 0, -5}, {1.1, 3, 20}});
  walker.fill(DBox{{-5, 0, 10}, {1, 3, 10.1}});
  EXPECT_LT(glm::distance(walker.walk({3, 3}, 120), {0.7, 0, 6}), 1e-3);
  EXPECT_LT(glm::distance(walker.walk({300, 300}, 10), {0.7, 0, 9.7}), 1e-3);
}

TEST(Player, RoundsACornerThatItOnlyClips) {
  for (const auto& [overlap, passes] : {std::pair(0.1, true), {0.4, false}}) {
    Walker walker;
    walker.fill(DBox{{2, 0, 0.3 - overlap}, {3, 3, 5}});
    EXPECT_EQ(walker.walk({4, 0}, 90).x > 4, passes);
  }
}

TEST(Player, BumpsItsHead) {
  Walker walker;
  walker.fill(DBox{{-2, 2, -2}, {2, 2.1, 2}});
  walker.player().jump();
  for (int tick = 0; tick < 30; ++tick) ASSERT_LT(walker.walk({0, 0}, 1).y, 0.2);
  EXPECT_TRUE(walker.state().grounded);
}

TEST(Player, StandsOnABodyAndRidesIt) {
  Walker walker({0, 1.5, 0});
  EXPECT_TRUE(walker.simulation.physics().configure({.friction = 0}));
  const VolumeId raft = walker.add(
      {.boxes = {{{-2, 0, -2}, {2, 1, 2}}}, .pose = {DVec3(0), turned(0.5F, {0, 1, 0})}, .velocity = {1, 0, 0}});
  const double landed_at = walker.walk({0, 0}, 60).x - walker.body(raft).position.x;
  EXPECT_NEAR(walker.walk({0, 0}, 300).y, 1, 0.005);
  EXPECT_NEAR(walker.state().position.x - walker.body(raft).position.x, landed_at, 0.01);
  EXPECT_TRUE(walker.state().grounded);
}

TEST(Player, WalksUpAFallenSlabWithoutSlidingBack) {
  Walker walker({-1, 0, 0});
  walker.fill(DBox{{3.6, 0, -2}, {6, 1.2, 2}});
  walker.add({.boxes = {{{0, 0, -1}, {4, 0.2, 1}}}, .pose = {{0, 0.02, 0}, turned(0.33F, {0, 0, 1})}});
  ASSERT_TRUE(walker.settle(200));
  const DVec3 halfway = walker.walk({2, 0}, 90);
  EXPECT_GT(halfway.y, 0.7);
  EXPECT_LT(glm::distance(walker.walk({0, 0}, 120), halfway), 1e-3);
}

TEST(Player, ShovesALightCrateButNotABoulder) {
  for (const auto& [material, moves] : {std::pair("leaves", true), {"stone", false}}) {
    Walker walker;
    const VolumeId id = walker.add({.boxes = {cube(0.8)}, .pose = {{1.5, 0.4, 0}}}, material);
    walker.walk({2, 0}, 180);
    EXPECT_EQ(walker.body(id).position.x > 2, moves);
    EXPECT_LT(walker.state().position.x, walker.body(id).position.x - 0.69);
  }
}

TEST(Player, RisesWhenBuried) {
  Walker deep({1, -100, 1});
  EXPECT_NEAR(deep.walk({0, 0}, 10).y, 0, 1e-3);
  Walker walled;
  walled.fill(DBox{{-2, 0, -2}, {2, 3, 2}});
  EXPECT_LT(glm::distance(walled.walk({0, 0}, 2), {0, 3, 0}), 1e-3);
}

TEST(Player, FliesThroughEverything) {
  Walker walker;
  walker.player().fly(true);
  EXPECT_TRUE(walker.player().rise(-2));
  EXPECT_LT(glm::distance(walker.walk({12, 0}, 60), {12, -2, 0}), 1e-9);
  walker.player().fly(false);
  EXPECT_NEAR(walker.walk({0, 0}, 5).y, 0, 1e-3);
}

TEST(Player, StaysWithinABoundedWorld) {
  WorldDescription description = describe_level("flat");
  description.extent = DVec3(10);
  Rig rig(description);
  EXPECT_TRUE(rig.simulation.player().place(DVec3(0)));
  EXPECT_TRUE(rig.simulation.player().walk({5, 0}));
  rig.step(200);
  EXPECT_LT(glm::distance(rig.simulation.player().state()->position, {4.7, 0, 0}), 1e-3);
}

TEST(Player, TakesTheSamePathFarFromTheOrigin) {
  const auto path_from = [](const DVec3& origin) {
    Walker walker(origin);
    walker.fill(DBox{{0.5, 0, -1}, {0.9, 0.3, 1}}.moved(origin));
    walker.fill(DBox{{1.5, 0, -1}, {1.6, 3, 1}}.moved(origin));
    std::vector<DVec3> path;
    for (int tick = 0; tick < 600; ++tick) {
      if (tick == 300) walker.player().jump();
      path.push_back(walker.walk({0.2, 0.01}, 1) - origin);
    }
    return path;
  };
  const std::vector<DVec3> near = path_from(DVec3(0));
  EXPECT_NEAR(near.back().x, 1.2, 1e-3);
  for (const double out : {3'000.0, 200'000.0, -900'000.0}) {
    const std::vector<DVec3> far = path_from({out, 0, out});
    for (std::size_t tick = 0; tick < near.size(); ++tick)
      ASSERT_LT(glm::distance(near[tick], far[tick]), 1e-3) << out << " " << tick;
  }
}

}  // namespace
}  // namespace talus::test
