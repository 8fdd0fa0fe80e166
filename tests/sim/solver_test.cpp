#include <algorithm>
#include <cmath>

#include "support/rig.hpp"

namespace talus::test {
namespace {

// Keeps every body awake, so that standing is the solver's doing and not sleep's.
void step_awake(Rig& rig, int ticks) {
  for (int tick = 0; tick < ticks; ++tick) {
    ASSERT_TRUE(rig.simulation.physics().apply_impulse(1, Vec3(0)));
    rig.step(1);
  }
}

double furthest_moved(const Rig& rig, const std::vector<BodyState>& before) {
  double furthest = 0;
  for (const BodyState& body : before)
    furthest = std::max(furthest, glm::distance(body.position, rig.body(body.id).position));
  return furthest;
}

TEST(Solver, AColumnOfTwentyStandsForAMinute) {
  for (const double edge : {0.4, 1.0}) {
    Rig rig;
    for (int i = 0; i < 20; ++i) rig.add({.boxes = {cube(edge)}, .pose = {{0, (i + 0.5) * edge, 0}}});
    const std::vector<BodyState> before = rig.simulation.physics().bodies();
    step_awake(rig, 3600);
    EXPECT_LT(furthest_moved(rig, before), 0.03) << edge;
    EXPECT_TRUE(rig.settle(120));
  }
}

TEST(Solver, APyramidOf210StandsForAMinute) {
  Rig rig;
  for (int row = 0; row < 20; ++row) {
    for (int i = 0; i < 20 - row; ++i)
      rig.add({.boxes = {cube(0.4)}, .pose = {{(i + row / 2.0) * 0.4, (row + 0.5) * 0.4, 0}}});
  }
  const std::vector<BodyState> before = rig.simulation.physics().bodies();
  step_awake(rig, 3600);
  EXPECT_LT(furthest_moved(rig, before), 0.02);
  EXPECT_TRUE(rig.settle(120));
}

TEST(Solver, AChipWedgedUnderABlockDoesNotMoveIt) {
  for (const DVec3& at :
       {DVec3(0, 0, 0), DVec3(0.4, 0, 0.3), DVec3(0.3, -0.05, -0.2), DVec3(0.5, -0.02, 0), DVec3(-0.5, -0.08, 0.5)}) {
    Rig rig;
    const VolumeId block = rig.add({{{{-0.6, 0, -0.7}, {0.6, 1.2, 0.7}}}});
    ASSERT_GT(rig.body(block).mass, 5000);
    ASSERT_TRUE(rig.settle(120));
    const DVec3 rest = rig.body(block).position;
    rig.add({.boxes = {{{0, 0, 0}, {0.2, 0.1, 0.1}}, {{0, 0, 0}, {0.1, 0.1, 0.2}}}, .pose = {at}});
    for (int tick = 0; tick < 300; ++tick) {
      rig.step(1);
      ASSERT_LT(glm::distance(rig.body(block).position, rest), 0.001) << at.x << " " << tick;
    }
    EXPECT_TRUE(rig.body(block).asleep) << at.x;
  }
}

TEST(Solver, AChipThatLandsOnACornerSleepsWithinThreeSeconds) {
  Random random(2);
  for (int trial = 0; trial < 50; ++trial) {
    Rig rig;
    const Vec3 axis{random.between(0.3F, 1), random.between(-1, 1), random.between(0.3F, 1)};
    rig.add({.boxes = {{{0, 0, 0}, {0.2, 0.1, 0.2}}},
             .pose = {{0, 2, 0}, turned(random.between(0.5F, 1), axis)},
             .spin = axis * 10.0F});
    EXPECT_TRUE(rig.settle(180)) << trial;
  }
}

// Piles that are apart, joined and dropped on each other are scheduled differently on each number of threads.
TEST(Solver, ManyPilesAgreeOnAnyThreadsAndAfterARestore) {
  const auto build = [](Rig& rig) {
    Random random(5);
    for (int i = 0; i < 900; ++i) {
      const int pile = i < 500 ? 0 : i / 100 - 4;
      const int side = pile == 0 ? 10 : 5;
      const IVec3 place(pile * 60 + i % side, i % 500 / (side * side), i / side % side);
      const DVec3 at = DVec3(place) * 0.5 + DVec3(0, 0.3, 0);
      rig.add({.boxes = {cube(0.3)}, .pose = {at, turned(random.between(0, 1), {1, random.between(0, 2), 0})}});
    }
    for (const VolumeId other : {10U, 650U})
      rig.simulation.physics()
          .add_joint({.volumes = {1, other}, .anchors = {rig.body(1).position, rig.body(other).position}})
          .value();
  };
  const auto finish = [](Rig& rig) {
    rig.step(70);
    rig.add({.boxes = {cube(1)}, .pose = {{2, 3, 2}}, .velocity = {0, -8, 0}});
    rig.step(30);
    Hasher hasher;
    rig.simulation.hash(hasher);
    return hasher.digest();
  };
  Rig first;
  build(first);
  first.step(40);
  const Checkpoint checkpoint = first.simulation.checkpoint();
  const std::uint64_t expected = finish(first);
  for (const int threads : {2, 7}) {
    Rig rig(describe_level("flat"), threads);
    ASSERT_TRUE(rig.simulation.restore(checkpoint));
    EXPECT_EQ(finish(rig), expected) << threads;
  }
}

TEST(GameRules, ImpulsesForcesAndTorquesFollowNewton) {
  Rig rig(describe_level("void"));
  Physics& physics = rig.simulation.physics();
  EXPECT_TRUE(physics.configure({.gravity = 0, .angular_damping = 0}));
  const VolumeId id = rig.add({{cube(1)}}, "planks");
  ASSERT_TRUE(physics.apply_impulse(id, {600, 0, 0}, DVec3(0, 0.5, 0)));
  EXPECT_LT(glm::distance(rig.body(id).spin, {0, 0, -3}), 1e-4F);
  ASSERT_TRUE(physics.apply_thrust(id, {.force = {0, 1200, 0}, .torque = {0, 0, 600}, .ticks = 30}));
  rig.step(60);
  EXPECT_LT(glm::distance(rig.body(id).velocity, {1, 1, 0}), 1e-3F);
  EXPECT_LT(glm::length(rig.body(id).spin), 1e-3F);
}

TEST(GameRules, AKinematicLiftCarriesItsLoadAndWakesASleeper) {
  Rig rig;
  Physics& physics = rig.simulation.physics();
  const VolumeId lift =
      rig.add({.boxes = {{{-1, 0, -1}, {1, 0.2, 1}}}, .pose = {{0, 1, 0}}, .traits = {.kinematic = true}});
  const VolumeId load = rig.add({.boxes = {cube(1)}, .pose = {{0, 1.7, 0}}}, "metal");
  ASSERT_TRUE(rig.settle(90));
  ASSERT_TRUE(physics.set_motion(lift, {0, 0.03F, 0}, Vec3(0)));
  rig.step(600);
  EXPECT_NEAR(rig.body(lift).position.y, 1.4, 1e-4);
  EXPECT_NEAR(rig.body(load).position.y, 2, 0.005);
  ASSERT_TRUE(physics.set_pose(lift, {10, 1, 0}, {1, 0, 0, 0}));
  rig.step(90);
  EXPECT_NEAR(rig.body(load).position.y, 0.5, 0.005);
}

TEST(GameRules, MasksChooseWhatCollides) {
  Rig rig;
  rig.add({.boxes = {cube(1)}, .pose = {{0, 0.5, 0}}, .traits = {.layers = 2}});
  const VolumeId ghost =
      rig.add({.boxes = {cube(0.4)}, .pose = {{0, 1.3, 0}}, .traits = {.collides_with = terrain_layer}});
  const VolumeId sinker = rig.add({.boxes = {cube(0.4)}, .pose = {{3, 0.2, 0}}, .traits = {.collides_with = 2}});
  rig.step(90);
  EXPECT_NEAR(rig.body(ghost).position.y, 0.2, 0.005);
  EXPECT_LT(rig.body(sinker).position.y, -5);
}

TEST(GameRules, FragmentsInheritTheTagAndTheUnbreakableStaysWhole) {
  Rig rig;
  rig.add({.boxes = {{{-2, 0, 0}, {2, 0.4, 0.4}}}, .traits = {.tag = 77}});
  const VolumeId safe = rig.add({.boxes = {{{-2, 0, 1}, {2, 0.4, 1.4}}}, .traits = {.unbreakable = true}});
  const Destruction cut = rig.carve(DBox{{0.5, 0, -1}, {0.7, 1, 2}});
  EXPECT_EQ(rig.body(cut.bodies.at(0)).traits.tag, 77U);
  ASSERT_TRUE(rig.simulation.blast({.at = {0, 0.2, 1.2}, .radius = 2}));
  rig.step(200);
  EXPECT_EQ(rig.body(safe).voxels, 640);
}

TEST(GameRules, ATriggerReportsEachEntryAndExitOnce) {
  Rig rig(describe_level("void"));
  const TriggerId trigger = rig.simulation.triggers().add(Sphere{{0, -5, 0}, 1}).value();
  const VolumeId id = rig.add({{cube(0.4)}});
  std::vector<bool> entered;
  for (int tick = 0; tick < 120; ++tick) {
    for (const Crossing& crossing : rig.simulation.step().crossings) {
      EXPECT_EQ(std::pair(crossing.trigger, crossing.body), std::pair(trigger, id));
      entered.push_back(crossing.entered);
    }
  }
  EXPECT_EQ(entered, (std::vector{true, false}));
}

}  // namespace
}  // namespace talus::test
