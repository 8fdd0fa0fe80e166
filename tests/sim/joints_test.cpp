#include <algorithm>
#include <cmath>
#include <numbers>

#include "support/rig.hpp"

namespace talus::test {
namespace {

TEST(Joints, APendulumKeepsTheTimeOfTheory) {
  Rig rig(describe_level("void"));
  const DVec3 start(2 * std::sin(0.1), -2 * std::cos(0.1), 0);
  const VolumeId bob = rig.add({.boxes = {cube(0.2)}, .pose = {start}});
  ASSERT_TRUE(rig.simulation.physics().add_joint({.volumes = {terrain_id, bob}, .anchors = {DVec3(0), start}}));
  std::vector<int> crossings;
  for (int tick = 0; tick < 900; ++tick) {
    const double before = rig.body(bob).position.x;
    rig.step(1);
    if (before > 0 && rig.body(bob).position.x <= 0) crossings.push_back(tick);
  }
  ASSERT_GE(crossings.size(), 5U);
  EXPECT_NEAR((crossings[4] - crossings[0]) / 4.0 / 60, 2 * std::numbers::pi * std::sqrt(2 / 9.81), 0.02);
}

TEST(Joints, ASpringSagsAsItsFrequencySays) {
  Rig rig(describe_level("void"));
  const VolumeId bob = rig.add({.boxes = {cube(0.4)}, .pose = {{0, -2, 0}}});
  ASSERT_TRUE(rig.simulation.physics().add_joint(
      {.volumes = {terrain_id, bob}, .anchors = {DVec3(0), {0, -2, 0}}, .hertz = 1, .damping_ratio = 1}));
  rig.step(200);
  EXPECT_NEAR(rig.body(bob).position.y, -2 - 9.81 / (4 * std::numbers::pi * std::numbers::pi), 0.01);
}

struct LoadedRope {
  std::vector<VolumeId> segments;
  VolumeId load;
};

// Twenty segments from the origin, with a block of 0.08 m³ at the end.
LoadedRope hang_load(Rig& rig, const DVec3& end, std::string_view material, JointKind kind = JointKind::ball) {
  Physics& physics = rig.simulation.physics();
  const std::vector<VolumeId> rope = physics.add_rope({DVec3(0), end, rig.voxel("rope"), 20, true}).value();
  const DVec3 hook = end - DVec3(0, kind == JointKind::distance ? 0.3 : 0, 0);
  const VolumeId load = rig.add(
      {.boxes = {{{-0.2, -0.5, -0.2}, {0.2, 0, 0.2}}}, .pose = {hook + DVec3(end.x > 0 ? 0.2 : 0, 0, 0)}}, material);
  physics.add_joint({kind, {rope.back(), load}, {end, hook}}).value();
  return {rope, load};
}

double sum_of_gaps(const Rig& rig) {
  double sum = 0;
  for (const JointState& joint : rig.simulation.physics().joints())
    sum += joint.kind == JointKind::distance ? 0 : glm::distance(joint.anchors[0], joint.anchors[1]);
  return sum;
}

TEST(Joints, ALoadedRopeHangsStillAtItsLengthAndSleeps) {
  for (const auto& [length, material, kind] : {std::tuple(2.0, "wood", JointKind::ball),
                                               {4.0, "wood", JointKind::distance},
                                               {2.0, "metal", JointKind::ball}}) {
    Rig rig(describe_level("void"));
    const VolumeId load = hang_load(rig, {0, -length, 0}, material, kind).load;
    ASSERT_GT(rig.body(load).mass, 50);
    const DVec3 start = rig.body(load).position;
    EXPECT_TRUE(rig.settle(120)) << length << material;
    EXPECT_LT(glm::distance(rig.body(load).position, start), 0.002) << length << material;
    EXPECT_NEAR(rig.simulation.physics().joints().back().force, rig.body(load).mass * 9.81, rig.body(load).mass);
  }
}

TEST(Joints, ASwingingRopeBarelyStretchesGainsNoEnergyAndFallsWhenCut) {
  for (const auto& [length, material] : {std::pair(2.0, "wood"), {10.0, "wood"}, {4.0, "metal"}}) {
    Rig rig(describe_level("void"));
    const auto [segments, load] = hang_load(rig, {length, 0, 0}, material);
    double worst_gap = 0;
    const double at_first = rig.energy();
    for (int tick = 0; tick < 600; ++tick) {
      rig.step(1);
      worst_gap = std::max(worst_gap, sum_of_gaps(rig));
      ASSERT_LT(rig.energy(), at_first + 1) << length << material << tick;
    }
    EXPECT_LT(worst_gap, length * 0.02) << length << material;

    rig.carve(Sphere{rig.body(segments[10]).position, length / 20 + 0.15});
    rig.step(150);
    EXPECT_LT(rig.body(load).position.y, -length - 8) << length << material;
    EXPECT_GT(rig.body(segments[5]).position.y, -length / 2) << length << material;
  }
}

TEST(Joints, ALoadThatIsTiedOnOverItsRopeHangsStill) {
  for (const auto& [edge, kind] :
       {std::pair(0.4, JointKind::distance), {0.6, JointKind::ball}, {1.4, JointKind::ball}}) {
    Rig rig(describe_level("void"));
    Physics& physics = rig.simulation.physics();
    const DVec3 end(0, -4, 0);
    const VolumeId last = physics.add_rope({DVec3(0), end, rig.voxel("rope"), 20, true}).value().back();
    const VolumeId load = rig.add({.boxes = {cube(edge)}, .pose = {end}}, "metal");
    ASSERT_TRUE(physics.add_joint({kind, {last, load}, {end + DVec3(0, kind == JointKind::ball ? 0 : 0.1, 0), end}}));
    EXPECT_TRUE(rig.settle(180)) << edge;
    EXPECT_LT(glm::distance(rig.body(load).position, end), 0.02) << edge;
  }
}

TEST(Joints, ATautBridgeBearsALoadAndComesToRest) {
  Rig rig(describe_level("void"));
  Physics& physics = rig.simulation.physics();
  VolumeId last = terrain_id;
  for (int i = 0; i <= 12; ++i) {
    const DVec3 pin(i * 0.5, 0, 0);
    const VolumeId plank =
        i < 12 ? rig.add({.boxes = {{{0, -0.1, -0.5}, {0.5, 0, 0.5}}}, .pose = {pin}}, "planks") : terrain_id;
    ASSERT_TRUE(physics.add_joint(
        {.kind = JointKind::hinge, .volumes = {last, plank}, .anchors = {pin, pin}, .axis = {0, 0, 1}}));
    last = plank;
  }
  const VolumeId load = rig.add({.boxes = {cube(0.6)}, .pose = {{2.8, 0.5, 0.1}}});
  EXPECT_TRUE(rig.settle(600));
  EXPECT_GT(rig.body(load).position.y, 0);
  EXPECT_LT(sum_of_gaps(rig), 0.01);
}

TEST(Joints, TwoRopesBetweenTheSameBodiesHoldAsOne) {
  Rig rig(describe_level("void"));
  Physics& physics = rig.simulation.physics();
  const DBox bar{{-1, -0.2, -0.1}, {1, 0, 0.1}};
  const VolumeId top = rig.add({.boxes = {bar}, .pose = {{0, 0.2, 0}}}, "wood");
  const VolumeId seat = rig.add({.boxes = {bar}, .pose = {{0, -2, 0}}, .velocity = {0.5, 0, 1}}, "stone");
  ASSERT_TRUE(physics.add_joint({.volumes = {terrain_id, top}, .anchors = {DVec3(0, 2, 0), {0, 0.2, 0}}}));
  for (const double x : {-0.8, 0.8}) {
    const DVec3 from(x, 0, 0);
    const DVec3 to(x, -2, 0);
    const std::vector<VolumeId> rope = physics.add_rope({from, to, rig.voxel("rope"), 8, false}).value();
    ASSERT_TRUE(physics.add_joint({JointKind::ball, {top, rope.front()}, {from, from}}));
    ASSERT_TRUE(physics.add_joint({JointKind::ball, {rope.back(), seat}, {to, to}}));
  }
  double worst_gap = 0;
  for (int tick = 0; tick < 600; ++tick) {
    rig.step(1);
    worst_gap = std::max(worst_gap, sum_of_gaps(rig));
  }
  EXPECT_LT(worst_gap, 0.05);
  EXPECT_LT(glm::length(rig.body(seat).velocity), 1.2F);
}

TEST(Joints, ALoadedRopeLiesOverABeam) {
  Rig rig(describe_level("void"));
  rig.fill(DBox{{1.5, -0.6, -2}, {2, -0.1, 2}}, "metal");
  EXPECT_TRUE(rig.simulation.physics().configure({.fracture = false}));
  const VolumeId load = hang_load(rig, {4, 0, 0}, "stone").load;
  rig.step(900);
  EXPECT_GT(rig.body(load).position.y, -2.7);
  EXPECT_LT(rig.simulation.physics().deepest_penetration(), 0.02);
}

TEST(Joints, AHingeTurnsByItsMotorAsFarAsItsLimit) {
  Rig rig;
  Physics& physics = rig.simulation.physics();
  const VolumeId door = rig.add({{{{0, 0.1, 0}, {1, 2, 0.1}}}}, "planks");
  const DVec3 pin(0, 1, 0);
  const JointId hinge = physics
                            .add_joint({.kind = JointKind::hinge,
                                        .volumes = {terrain_id, door},
                                        .anchors = {pin, pin},
                                        .motor = {1, 2000},
                                        .limits = Vec2(-0.5F, 2)})
                            .value();
  rig.step(60);
  EXPECT_NEAR(physics.joints()[0].angle, 1, 0.03);
  rig.step(120);
  EXPECT_NEAR(physics.joints()[0].angle, 2, 0.01);
  EXPECT_NEAR(rig.body(door).position.y, 1.05, 0.005);
  ASSERT_TRUE(physics.set_motor(hinge, {-3, 2000}));
  EXPECT_TRUE(rig.settle(200));
  EXPECT_NEAR(physics.joints()[0].angle, -0.5, 0.01);
}

TEST(Joints, AJointFollowsItsVoxelOrBreaksWithIt) {
  Rig rig;
  Physics& physics = rig.simulation.physics();
  rig.fill(DBox{{0, 0, 0}, {0.4, 6, 0.4}});
  const VolumeId bar = rig.add({{{{1, 5, 0}, {5, 5.2, 0.2}}}});
  const JointOptions options{.volumes = {terrain_id, bar}, .anchors = {DVec3(0.4, 5.9, 0.1), {1, 5.1, 0.1}}};
  const JointId joint = physics.add_joint(options).value();

  const VolumeId stub = rig.carve(DBox{{1.5, 4, -1}, {1.7, 6, 1}}).bodies.at(0);
  const VolumeId top = rig.carve(DBox{{-1, 4, -1}, {0.5, 4.2, 1}}).bodies.at(0);
  const JointState moved = physics.joints().at(0);
  EXPECT_EQ(moved.volumes, (std::array{top, stub}));
  for (int side = 0; side < 2; ++side) EXPECT_LT(glm::distance(moved.anchors[side], options.anchors[side]), 1e-6);

  rig.carve(Sphere{options.anchors[1], 0.15});
  EXPECT_TRUE(physics.joints().empty());
  EXPECT_EQ(rig.simulation.step().broken_joints, std::vector{joint});
}

TEST(Joints, JointedBodiesSleepAndWakeAsOne) {
  Rig rig;
  Physics& physics = rig.simulation.physics();
  const VolumeId a = rig.add({.boxes = {cube(0.4)}, .pose = {{0, 0.2, 0}}});
  const VolumeId b = rig.add({.boxes = {cube(0.4)}, .pose = {{3, 0.2, 0}}});
  ASSERT_TRUE(physics.add_joint({.volumes = {a, b}, .anchors = {DVec3(0, 0.2, 0), {3, 0.2, 0}}}));
  ASSERT_TRUE(rig.settle(60));
  ASSERT_TRUE(physics.apply_impulse(a, {-1000, 0, 0}));
  EXPECT_FALSE(rig.body(b).asleep);
  EXPECT_TRUE(rig.settle(200));
  EXPECT_LT(rig.body(b).position.x, 2.5);
}

}  // namespace
}  // namespace talus::test
