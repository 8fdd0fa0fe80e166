#include "elements/scene.hpp"

namespace talus::test {
namespace {

class Flow : public AtBothSizes {};
INSTANTIATE_TEST_SUITE_P(Sizes, Flow, both_sizes);

void expect_dam_break_to_level(double size, double seconds) {
  const double scale = size / 0.1;
  Scene scene(size);
  const DBox basin{DVec3(-10.3, 0, -5.7) * scale, DVec3(9.7, 6, 4.3) * scale};
  scene.simulation.elements().configure({.weathering = false, .active_box = basin.grown(1)});
  scene.build_tank(basin);
  ASSERT_EQ(scene.fill(DBox{basin.min, DVec3(-5.3, 4, 4.3) * scale}, "water"), 200'000);
  EXPECT_EQ(scene.simulation.activity().active_cells, 200'000);
  const bool rested = scene.run_until(seconds, [&] {
    EXPECT_EQ(scene.levels(basin), 200'000 * Condition::full_fill);
    return scene.simulation.activity().active_cells == 0;
  });
  EXPECT_TRUE(rested);
  const auto [lowest, highest] = scene.depths_in(basin);
  EXPECT_LT(highest - lowest, size / 2);
}

TEST(DamBreak, OfSmallVoxelsKeepsItsVolumeAndEndsLevel) { expect_dam_break_to_level(0.1, 60); }
TEST(SlowDamBreak, OfLargeVoxelsKeepsItsVolumeAndEndsLevel) { expect_dam_break_to_level(1, 90); }

TEST_P(Flow, ATankFilledAtOneEndSloshesAndLevels) {
  const DBox tank{{0, 0, 0}, {4, 3, 2}};
  scene.build_tank(tank);
  scene.fill(DBox{{0, 0, 0}, {1, 2, 2}}, "water");
  EXPECT_TRUE(scene.run_until(3, [&] { return scene.depth_at(3.95, 1) > 0.7; })) << "it runs up the far wall";
  scene.run(17);
  const auto [lowest, highest] = scene.depths_in(tank);
  EXPECT_NEAR(lowest, 0.5, 0.04);
  EXPECT_NEAR(highest, 0.5, 0.04);
  EXPECT_TRUE(scene.comes_to_rest(20));
}

TEST_P(Flow, TheArmsOfAUTubeLevel) {
  scene.fill(DBox{{-3, 0, -1}, {5, 9, 2}});
  scene.fill(DBox{{-2, 1, 0}, {4, 2, 1}}, "air");
  scene.fill(DBox{{3, 1, 0}, {4, 9, 1}}, "air");
  scene.fill(DBox{{-2, 1, 0}, {-1, 9, 1}}, "water");
  const std::int64_t levels = scene.levels();
  scene.run(30);
  EXPECT_NEAR(scene.depth_at(-1.5, 0.5), 2, 0.05);
  EXPECT_NEAR(scene.depth_at(3.5, 0.5), 2, 0.05);
  EXPECT_EQ(scene.levels(), levels);
  EXPECT_TRUE(scene.comes_to_rest(20));

  // The pressure was forgotten at rest, and is found again.
  scene.fill(DBox{{3, 3, 0}, {4, 7, 1}}, "water");
  scene.run(30);
  EXPECT_NEAR(scene.depth_at(-1.5, 0.5), 4, 0.05);
  EXPECT_NEAR(scene.depth_at(3.5, 0.5), 4, 0.05);
}

TEST(Pressure, LevelsATubeOfOneVoxel) {
  Scene scene;
  scene.fill(DBox{{-0.1, 0, -0.1}, {2.1, 4, 0.2}});
  scene.fill(DBox{{0, 0.1, 0}, {2, 0.2, 0.1}}, "water");
  scene.fill(DBox{{1.9, 0.2, 0}, {2, 4, 0.1}}, "air");
  scene.fill(DBox{{0, 0.2, 0}, {0.1, 4, 0.1}}, "water");
  scene.run(30);
  EXPECT_NEAR(scene.depth_at(0.05, 0.05), 2, 0.05);
  EXPECT_NEAR(scene.depth_at(1.95, 0.05), 2, 0.05);
}

TEST_P(Flow, ItFallsAsAStoneDoesAndSplashes) {
  scene.build_tank({{-2, 0, -2}, {2, 2, 2}});
  scene.fill(DBox{{0, 19, 0}, {1, 20, 1}}, "water");
  const std::int64_t levels = scene.levels();
  scene.run(1);
  EXPECT_EQ(scene.levels(DBox{{0, 13, 0}, {1, 16, 1}}), levels);
  float speed = 0;
  for (int tick = 0; tick < 90; ++tick) {
    for (const Splash& splash : scene.simulation.step().splashes) speed = std::max(speed, splash.speed);
  }
  EXPECT_NEAR(speed, 19, 1.5);
  EXPECT_EQ(scene.levels(DBox{{-2, 0, -2}, {2, 2, 2}}), levels);
}

TEST_P(Flow, ALedgeDrainsDry) {
  scene.build_tank({{-4, 0, -4}, {4, 5, 4}});
  scene.fill(DBox{{-4, 0, -4}, {0, 3, 4}});
  scene.fill(DBox{{-4, 3, -4}, {-2, 4, 0}}, "water");
  const std::int64_t levels = scene.levels();
  EXPECT_TRUE(scene.comes_to_rest(60));
  EXPECT_EQ(scene.levels(DBox{{0, 0, -4}, {4, 1, 4}}), levels);
}

TEST_P(Flow, AHoleEmptiesATankThatWasAtRest) {
  scene.build_tank({{-4, 0, -2}, {6, 6, 2}});
  scene.fill(DBox{{-4, 0, -2}, {0, 6, 2}});
  scene.fill(DBox{{-4, 2, -2}, {-1, 6, 2}}, "air");
  scene.fill(DBox{{-4, 2, -2}, {-1, 5, 2}}, "water");
  const std::int64_t levels = scene.levels();
  ASSERT_TRUE(scene.comes_to_rest(3));
  scene.carve(DBox{{-1, 2, 0}, {0, 3, 1}});
  scene.run(1.5);
  EXPECT_GT(scene.levels(DBox{{1, 1, -2}, {6, 3, 2}}), 0) << "the jet leaves the wall";
  EXPECT_TRUE(scene.comes_to_rest(90));
  EXPECT_EQ(scene.levels(DBox{{0, 0, -2}, {6, 2, 2}}), levels);
}

TEST(DamBreak, OverRoughGroundThrowsUpNoTowers) {
  Scene scene;
  scene.build_tank({{-3, 0, -3}, {3, 8, 3}});
  Random random(3);
  for_each_cell({{-30, 0, -30}, {30, 1, 30}}, [&](const IVec3& cell) {
    if (random.below(8) == 0) scene.fill(in_metres({cell, cell + IVec3(1, 1 + random.below(6), 1)}, 0.1));
  });
  scene.fill(DBox{{-3, 0, -3}, {0, 4, 0}}, "water");
  EXPECT_FALSE(scene.run_until(3, [&] { return scene.levels(DBox{{-3, 4.5, -3}, {3, 50, 3}}) > 0; }));
}

TEST(DamBreak, ThroughSinkingSandAndOverABedThatWearsAwayThrowsUpNoTowers) {
  Scene scene;
  scene.build_tank({{-6, 0, -1}, {6, 8, 1}});
  scene.fill(DBox{{-6, 0, -1}, {6, 1, 1}});
  scene.fill(DBox{{-6, 1, -1}, {-1, 4, 1}}, "water");
  scene.step(20);
  Random random(3);
  for (int tick = 0; tick < 40; ++tick) {
    const IVec3 cell{random.below(20) - 20, 9, random.below(20) - 10};
    scene.fill(in_metres({cell, cell + 1}, 0.1), "air");
    scene.fill(in_metres({cell + IVec3(3, 5, 0), cell + IVec3(4, 6, 1)}, 0.1), "sand");
    scene.step(1);
    ASSERT_EQ(scene.levels(DBox{{-6, 4.2, -1}, {6, 50, 1}}), 0) << tick;
  }
}

TEST(DamBreak, InTheValleyNothingStandsHigherBelowTheDamThanBehindIt) {
  Scene scene(describe_level("valley"));
  scene.allow_weathering();
  ASSERT_TRUE(scene.simulation.blast({{-14, 2.2, -59.4}, 3.4}));
  EXPECT_FALSE(scene.run_until(5, [&] { return scene.levels(DBox{{-20, 3.4, -59}, {-8, 9, -52}}) > 0; }));
  EXPECT_GT(scene.levels(DBox{{-20, 0, -59}, {-8, 9, -52}}), 0);
}

// Solids come and go under moving water, in caves, across chunk borders.
TEST(SlowConservation, HoldsInRandomCavesUnderEdits) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Scene scene(seed % 2 == 0 ? 0.1 : 1);
    Random random(seed);
    const DBox cave = in_metres({{-9, 0, -9}, {9, 40, 9}}, scene.size());
    const auto some_box = [&](int most) {
      const IVec3 corner{random.below(18) - 9, random.below(40), random.below(18) - 9};
      const IVec3 extent{random.below(most), random.below(most), random.below(most)};
      return in_metres({corner, corner + extent + 1}, scene.size()).intersection(cave);
    };
    scene.fill(cave.grown(scene.size()));
    scene.fill(cave, "air");
    for (int i = 0; i < 150; ++i) scene.fill(some_box(6));
    for (int edit = 0; edit < 40; ++edit) {
      constexpr std::array materials{"water", "water", "muddy_water", "air", "stone", "sand"};
      scene.fill(some_box(10), materials[random.below(materials.size())]);
      const std::int64_t levels = scene.levels(cave);
      scene.step(random.below(20));
      ASSERT_EQ(scene.levels(cave), levels);
    }
    const std::int64_t levels = scene.levels(cave);
    EXPECT_TRUE(scene.comes_to_rest(240));
    EXPECT_EQ(scene.levels(cave), levels);
  }
}

TEST(Conservation, HoldsThroughTheFloorOfASlabAndFarFromTheOrigin) {
  Scene scene;
  const DVec3 far(-900'000, 0, 900'000);
  const DBox shaft = DBox{{-1, 0, -1}, {1, 415, 1}}.moved(far);
  scene.simulation.elements().configure({.weathering = false, .active_box = shaft.grown(5)});
  scene.build_tank(DBox{{-1, 0, -1}, {1, 2, 1}}.moved(far));
  scene.fill(DBox{{0, 412, 0}, {0.3, 413, 0.3}}.moved(far), "water");
  EXPECT_TRUE(scene.comes_to_rest(40));
  EXPECT_EQ(scene.levels(DBox{{-1, 0, -1}, {1, 1, 1}}.moved(far)), 90 * Condition::full_fill);
}

TEST(Conservation, HoldsAtTheEdgeOfABoundedWorld) {
  WorldDescription description = describe_level("flat");
  description.extent = DVec3(3, 8, 3);
  Scene scene(description);
  scene.fill(DBox{{-1.5, 0, -1.5}, {0, 2, 1.5}}, "water");
  EXPECT_TRUE(scene.comes_to_rest(40));
  EXPECT_EQ(scene.levels(), 9000 * Condition::full_fill);
  EXPECT_NEAR(scene.depth_at(1.45, 1.45), 1, 0.02);
}

TEST_P(Flow, ItPausesFarFromTheCameraAndThePlayer) {
  const DBox block{{90, 0, 0}, {91, 2, 1}};
  const DBox around = block.grown(3);
  scene.build_tank({{88, 0, -2}, {93, 3, 3}});
  scene.fill(block, "water");
  const std::int64_t levels = scene.levels(block);
  EXPECT_TRUE(scene.simulation.set_focus({5, 0, 0}));
  scene.run(2);
  EXPECT_EQ(scene.levels(block), levels);
  EXPECT_EQ(scene.simulation.activity().active_cells, 0);

  EXPECT_TRUE(scene.simulation.set_focus({20, 0, 0}));
  scene.run(0.3);
  EXPECT_TRUE(scene.simulation.set_focus({0, 0, 0}));
  scene.run(0.1);
  const std::int64_t left = scene.levels(block);
  EXPECT_LT(left, levels);
  scene.run(5);
  EXPECT_EQ(scene.levels(block), left);

  EXPECT_TRUE(scene.simulation.player().place({60, 0, 0}));
  scene.run(1);
  EXPECT_TRUE(scene.comes_to_rest(40));
  EXPECT_NEAR(scene.depth_at(90.5, 0.5), 0.08, 0.05);
  EXPECT_EQ(scene.levels(around), levels);
}

TEST_P(Flow, APinnedBoxHoldsItBackUntilItIsLifted) {
  const DBox tank{{0, 0, 0}, {8, 3, 2}};
  scene.build_tank(tank);
  scene.simulation.elements().configure({.weathering = false, .active_box = {{-1, -1, -1}, {4, 9, 3}}});
  scene.fill(DBox{{0, 0, 0}, {2, 2, 2}}, "water");
  EXPECT_TRUE(scene.comes_to_rest(40));
  EXPECT_EQ(scene.levels(DBox{{4, 0, 0}, {8, 3, 2}}), 0);
  scene.simulation.elements().configure({.weathering = false});
  scene.run(25);
  EXPECT_NEAR(scene.depth_at(7.5, 1), 0.5, 0.04);
}

// Land 2 m above the sea where x < 0, and a bed 3 m under it beyond.
class Coast final : public Generator {
 public:
  Coast(const Palette& palette, double size)
      : stone_(*palette.plain("stone")),
        water_(*palette.plain("water")),
        metre_(static_cast<int>(std::lround(1 / size))) {}

  ChunkRef generate(const IVec3& chunk, int /*lod*/) const override {
    const auto below = [&](int y) {
      return Mask::of_box({IVec3(0), {chunk_edge, y - chunk.y * chunk_edge, chunk_edge}});
    };
    return Chunk::uniform(air)->painted(below(0), water_)->painted(below((chunk.x < 0 ? 2 : -3) * metre_), stone_);
  }
  HeightBounds column(const IVec2& /*chunk_xz*/, int /*lod*/) const override { return everywhere(); }
  HeightBounds everywhere() const override { return {-3 * metre_, 2 * metre_}; }
  std::optional<int> sea_level() const override { return 0; }
  Viewpoint start() const override { return {}; }
  std::uint64_t digest() const override { return 1; }

 private:
  Voxel stone_;
  Voxel water_;
  int metre_;
};

TEST_P(Flow, TheSeaFloodsACraterButNotAnInlandPit) {
  const auto palette = std::make_shared<Palette>(MaterialTable::built_in());
  Scene coast({palette, std::make_shared<Coast>(*palette, GetParam()), GetParam()});
  coast.run(1);
  EXPECT_EQ(coast.simulation.world().edited_chunks().size(), 0U);
  const DBox pit{{-12, -2, 0}, {-9, 2, 3}};
  coast.carve(Sphere{{-1, 0, 1}, 2.6});
  coast.carve(pit);
  EXPECT_TRUE(coast.comes_to_rest(60));
  EXPECT_EQ(coast.levels(pit), 0);
  EXPECT_NEAR(coast.simulation.elements().immersion({-1.5, -1, 1.5}, 3).depth, 1, 0.05);

  coast.carve(DBox{{-9, -2, 1}, {-1, -1, 2}});
  coast.run(1);
  EXPECT_TRUE(coast.comes_to_rest(90));
  EXPECT_NEAR(coast.depth_at(-10.5, 1.5), 2, 0.07);
  coast.fill(DBox{{3, 1, 0}, {5, 3, 2}}, "water");
  EXPECT_TRUE(coast.comes_to_rest(20));
  EXPECT_EQ(coast.depths_in({{0, 0, -3}, {6, 0, 5}}).first, coast.depths_in({{0, 0, -3}, {6, 0, 5}}).second);
  EXPECT_NEAR(coast.depth_at(4, 1), 3, 1e-9);
}

}  // namespace
}  // namespace talus::test
