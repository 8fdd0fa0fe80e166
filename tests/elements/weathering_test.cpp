#include "elements/scene.hpp"

namespace talus::test {
namespace {

class Weather : public AtBothSizes {
 protected:
  void SetUp() override { scene.allow_weathering(); }

  /// A pond 2 m deep on a bed one voxel thick. Returns the bed's voxels.
  std::int64_t make_pond(std::string_view bed) {
    scene.build_tank({{0, 0, 0}, {3, 4, 3}});
    scene.fill(DBox{{0, 0, 0}, {3, 2, 3}}, "water");
    return scene.fill(DBox{{0, -scene.size(), 0}, {3, 0, 3}}, bed);
  }
  std::int64_t new_sand() { return scene.count("sand"); }
};
INSTANTIATE_TEST_SUITE_P(Sizes, Weather, both_sizes);

TEST_P(Weather, WetGrassTurnsToDirtAndThenToMud) {
  const std::int64_t bed = make_pond("grass");
  const std::int64_t dry = scene.fill(DBox{{6, -1, 0}, {8, 0, 2}}, "grass");
  scene.run(1.5);
  EXPECT_EQ(scene.count("grass"), bed + dry);
  scene.run(4);
  EXPECT_EQ(scene.count("dirt"), bed);
  EXPECT_TRUE(scene.run_until(10, [&] { return scene.count("mud") > bed / 2; }));
  EXPECT_EQ(scene.count("grass"), dry);
}

TEST_P(Weather, NothingHappensWhileItIsOff) {
  scene.simulation.elements().configure({.weathering = false});
  const std::int64_t bed = make_pond("grass");
  scene.run(10);
  EXPECT_EQ(scene.count("grass"), bed);
}

TEST_P(Weather, MudDries) {
  const std::int64_t mud = scene.fill(DBox{{0, -1, 0}, {2, 0, 2}}, "mud");
  scene.run(10);
  EXPECT_EQ(scene.count("mud"), mud);
  scene.run(17);
  EXPECT_EQ(scene.count("dirt"), mud);
}

TEST_P(Weather, MudDissolvesAndSettlesAsSand) {
  const std::int64_t bed = make_pond("mud");
  const std::int64_t levels = scene.levels();
  scene.run(7);
  // The last of it waits for room in water that is thick with the rest.
  EXPECT_TRUE(scene.run_until(5, [&] { return scene.count("mud") == 0; }));
  EXPECT_EQ(scene.count("water"), 0);
  EXPECT_TRUE(scene.comes_to_rest(120));
  EXPECT_EQ(scene.count("muddy_water"), 0);
  EXPECT_NEAR(static_cast<double>(new_sand()), static_cast<double>(bed), 1 + 0.05 * static_cast<double>(bed));
  EXPECT_EQ(scene.levels(), levels);
}

TEST_P(Weather, MuddyWaterSpreadsByContactAndThenClears) {
  scene.build_tank({{0, 0, 0}, {6, 4, 2}});
  scene.fill(DBox{{0, 0, 0}, {6, 2, 2}}, "water");
  ASSERT_TRUE(scene.comes_to_rest(3));
  const std::int64_t muddy = scene.fill(DBox{{0, 0, 0}, {2, 2, 2}}, "muddy_water");
  scene.run(7);
  EXPECT_GT(scene.count("muddy_water"), muddy * 5 / 4);
  EXPECT_TRUE(scene.comes_to_rest(120));
  EXPECT_EQ(scene.count("muddy_water"), 0);
  EXPECT_NEAR(static_cast<double>(new_sand()), static_cast<double>(muddy) / 4, 1 + 0.02 * static_cast<double>(muddy));
}

TEST_P(Weather, StillWaterLeavesStoneAlone) {
  make_pond("stone");
  scene.run(60);
  EXPECT_EQ(new_sand(), 0);
}

// A stream over a shelf and off its end, fed at one end and emptied at the other.
TEST_P(Weather, ACurrentErodesStoneAndAFallDoesSoFaster) {
  scene.build_tank({{-10, 0, -2}, {6, 6, 2}});
  scene.fill(DBox{{-10, 0, -2}, {0, 3, 2}});
  const DBox shelf{{-8, 2, -2}, {-4, 4, 2}};
  const DBox plunge{{0, -2, -2}, {4, 1, 2}};
  const auto feed = [&](double seconds) {
    for (int i = 0; i < seconds * 2; ++i) {
      scene.fill(DBox{{-10, 3, -2}, {-9, 4, 2}}, "water");
      scene.fill(DBox{{4, 0, -2}, {6, 3, 2}}, "air");
      scene.run(0.5);
    }
  };
  const auto worn = [&](const DBox& box, double top) {
    const DBox skin{{box.min.x, top - scene.size(), box.min.z}, {box.max.x, top, box.max.z}};
    return 16 - static_cast<double>(scene.count("stone", skin)) * scene.size() * scene.size();
  };
  feed(GetParam() < 1 ? 8 : 150);
  EXPECT_GT(worn(shelf, 3), 0);
  EXPECT_GT(worn(plunge, 0), 0.5 * worn(shelf, 3)) << "though the fall hits only a quarter of it";
  EXPECT_GT(new_sand(), 0);
}

TEST(Shore, ABlastInThePondsBankDoesNotSetItEatingTheRest) {
  Scene scene(describe_level("valley"));
  scene.allow_weathering();
  const DBox pond{{-26, -5, -32}, {0, 3, 12}};
  ASSERT_TRUE(scene.simulation.blast({{-14, -0.6, -13.6}, 1.2}));
  scene.run(2);
  const std::int64_t grass = scene.count("grass", pond);
  ASSERT_GT(scene.simulation.activity().active_cells, 0);
  EXPECT_TRUE(scene.comes_to_rest(30));
  scene.run(15);
  EXPECT_EQ(scene.simulation.activity().active_cells, 0);
  EXPECT_EQ(scene.simulation.physics().awake_count(), 0U);
  EXPECT_EQ(scene.count("grass", pond), grass);
}

}  // namespace
}  // namespace talus::test
