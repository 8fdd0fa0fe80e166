#include <algorithm>

#include "elements/scene.hpp"

namespace talus::test {
namespace {

class Burning : public AtBothSizes {};
INSTANTIATE_TEST_SUITE_P(Sizes, Burning, both_sizes);

TEST_P(Burning, AHutBurnsDownAndItsRoofFalls) {
  scene.fill(DBox{{-2, 0, -2}, {2, 3, 2}}, "planks");
  scene.fill(DBox{{thin - 2, 0, thin - 2}, {2 - thin, 3, 2 - thin}}, "air");
  const std::int64_t tiles = scene.fill(DBox{{-2, 3, -2}, {2, 3 + thin, 2}}, "tile");
  const std::int64_t lit = scene.ignite(DBox{{-2, 0, -2}, {-1, 1, -1}});
  EXPECT_GT(lit, 0);
  EXPECT_EQ(scene.burning(), lit);
  EXPECT_FALSE(scene.simulation.activity().flames.empty());
  scene.run(8);
  EXPECT_EQ(scene.count("tile"), tiles);
  ASSERT_TRUE(scene.burns_out(60));
  scene.run(3);
  EXPECT_EQ(scene.count("planks"), 0);
  EXPECT_GT(scene.count("ash"), 0);
  EXPECT_EQ(scene.count("tile"), 0);
  EXPECT_LT(std::ranges::max(scene.simulation.physics().bodies(), {}, &BodyState::voxels).position.y, 2);
}

TEST_P(Burning, AStoneGapStopsIt) {
  scene.fill(DBox{{-3, 0, 0}, {3, 2, 1}}, "wood");
  scene.fill(DBox{{0, 0, 0}, {scene.size(), 2, 1}});
  const DBox beyond{{0, 0, 0}, {3, 2, 1}};
  const std::int64_t spared = scene.count("wood", beyond);
  scene.ignite(DBox{{-3, 0, 0}, {-2, 1, 1}});
  ASSERT_TRUE(scene.burns_out(90));
  EXPECT_EQ(scene.count("wood"), spared);
  EXPECT_EQ(scene.count("wood", beyond), spared);
}

TEST_P(Burning, ItSpreadsAtItsMaterialsSpeedAndFasterUpwards) {
  scene.fill(DBox{{-12, 0, 0}, {12, 24, thin}}, "planks");
  scene.ignite(DBox{{0, 10, 0}, {1, 11, 1}});
  scene.run(10);
  const auto reach_along = [&](const DVec3& direction) {
    double reach = 0;
    for (int step = 0; step < 110; ++step) {
      for (const double aside : {-1.0, 0.0, 1.0}) {
        const DVec3 point =
            DVec3(0.55, 10.55, 0.05) + direction * (step * 0.1) + DVec3(direction.y, direction.x, 0) * aside;
        const Voxel voxel = scene.simulation.world().voxel(voxel_at(point, scene.size()));
        if (scene.simulation.world().palette()[voxel].condition.burn != 0) reach = step * 0.1 - 0.5;
      }
    }
    return reach;
  };
  const double sideways = (reach_along({1, 0, 0}) + reach_along({-1, 0, 0})) / 2;
  EXPECT_NEAR(sideways, 3, 1 + scene.size());
  EXPECT_GT(reach_along({0, 1, 0}), reach_along({0, -1, 0}));
}

TEST_P(Burning, WaterPutsItOutAndLeavesChar) {
  scene.build_tank({{-2, 0, -2}, {2, 4, 2}});
  const std::int64_t wood = scene.fill(DBox{{0, 0, 0}, {thin, 1, 1}}, "wood");
  scene.ignite(cube(4));
  scene.run(1);
  scene.fill(DBox{{-2, 2, -2}, {2, 4, 2}}, "water");
  float quenched = 0;
  for (int tick = 0; tick < 120; ++tick) {
    for (const Quench& quench : scene.simulation.step().quenches) quenched += quench.size;
  }
  EXPECT_EQ(scene.burning(), 0);
  EXPECT_EQ(scene.count("char"), wood);
  EXPECT_NEAR(quenched, thin, 0.01);
}

TEST_P(Burning, ABodyThatFallsInWaterIsCharred) {
  scene.build_tank({{-2, 0, -2}, {2, 4, 2}});
  scene.fill(DBox{{-2, 0, -2}, {2, 3, 2}}, "water");
  const VolumeId log = scene.add({.boxes = {{DVec3(0), DVec3(1)}}, .pose = {{0, 6, 0}}}, "wood");
  EXPECT_EQ(scene.ignite(Sphere{{0, 6, 0}, 2}), scene.body(log).voxels);
  scene.run(3);
  EXPECT_EQ(scene.burning(), 0);
  EXPECT_NEAR(scene.body(log).mass, 300, 1e-3);
}

TEST_P(Burning, GrassLeavesScorchedGround) {
  const std::int64_t grass = scene.fill(DBox{{-3, -scene.size(), -3}, {3, 0, 3}}, "grass");
  scene.fill(DBox{{0, 0, 0}, {1, scene.size(), 1}}, "ember");
  EXPECT_TRUE(scene.run_until(45, [&] { return scene.count("scorched") == grass; }));
  EXPECT_GT(scene.count("ember"), 0);
  EXPECT_TRUE(scene.burns_out(60));
}

TEST_P(Burning, ARopeDropsItsLoad) {
  Physics& physics = scene.simulation.physics();
  const auto rope = physics.add_rope({{0, 12, 0}, {0, 7, 0}, scene.voxel("rope"), 5, true}).value();
  const VolumeId load = scene.add({.boxes = {{{0, -1, 0}, {1, 0, 1}}}, .pose = {{-0.5, 7, -0.5}}}, "brick");
  ASSERT_TRUE(physics.add_joint({JointKind::ball, {rope.back(), load}, {DVec3(0, 7, 0), DVec3(0, 7, 0)}}));
  scene.run(2);
  EXPECT_GT(scene.ignite(Sphere{{0, 9.5, 0}, 0.4}), 0);
  scene.run(1);
  EXPECT_GT(scene.body(load).position.y, 6);
  scene.run(7);
  EXPECT_LT(scene.body(load).position.y, 1);
  EXPECT_TRUE(scene.burns_out(30));
  EXPECT_FALSE(physics.body(rope.front())) << "the fire climbs from segment to segment";
}

TEST_P(Burning, AThrownPlankLightsATree) {
  const std::int64_t trunk = scene.fill(DBox{{4, 0, 0}, {5, 4, 1}}, "wood");
  scene.fill(Sphere{{4.5, 5, 0.5}, 1.6}, "leaves");
  scene.add({.boxes = {{DVec3(0), {thin, thin, 2}}}, .pose = {{0, 2, -0.5}}, .velocity = {7, 2, 0}}, "planks");
  EXPECT_GT(scene.ignite(Sphere{{0, 2, 0.5}, 2}), 0);
  scene.run(2);
  EXPECT_GT(scene.count("wood"), trunk / 2);
  EXPECT_TRUE(scene.burns_out(90));
  EXPECT_EQ(scene.count("wood") + scene.count("leaves"), 0);
}

TEST_P(Burning, TheTerrainLightsABodyButNotAnUnbreakableOne) {
  scene.fill(DBox{{0, -1, 0}, {3, 0, 1}}, "wood");
  const VolumeId crate = scene.add({.boxes = {{DVec3(0), DVec3(1)}}}, "planks");
  const VolumeId prop =
      scene.add({.boxes = {{DVec3(0), DVec3(1)}}, .pose = {{2, 0, 0}}, .traits = {.unbreakable = true}}, "planks");
  scene.ignite(DBox{{0, -1, 0}, {3, 0, 1}});
  ASSERT_TRUE(scene.burns_out(60));
  EXPECT_FALSE(scene.simulation.physics().body(crate));
  EXPECT_NEAR(scene.body(prop).mass, 600, 1e-3);
}

TEST_P(Burning, ItPrimesExplosives) {
  scene.fill(DBox{{0, 0, 0}, {2, thin, thin}}, "rope");
  scene.fill(DBox{{2, 0, 0}, {3, 1, 1}}, "tnt");
  scene.ignite(DBox{{0, 0, 0}, {1, 1, 1}});
  EXPECT_TRUE(scene.run_until(12, [&] { return scene.count("tnt") == 0; }));

  const std::int64_t charge = scene.fill(DBox{{10, 0, 10}, {11, 1, 11}}, "tnt");
  EXPECT_EQ(scene.ignite(DBox{{9, 0, 9}, {12, 2, 12}}), charge);
  scene.run(1.5);
  EXPECT_EQ(scene.count("tnt"), 0);
}

TEST_P(Burning, ItPausesOutsideTheActiveArea) {
  const DBox log{{100, 0, 0}, {101, 1, 1}};
  const std::int64_t wood = scene.fill(log, "wood");
  EXPECT_EQ(scene.ignite(log), wood);
  EXPECT_EQ(scene.ignite(log), 0);
  scene.run(30);
  EXPECT_EQ(scene.burning(), wood);
  EXPECT_TRUE(scene.simulation.set_focus({30, 0, 0}));
  EXPECT_TRUE(scene.burns_out(30));
}

}  // namespace
}  // namespace talus::test
