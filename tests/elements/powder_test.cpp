#include <cmath>
#include <numbers>

#include "elements/scene.hpp"

namespace talus::test {
namespace {

class Powder : public AtBothSizes {};
INSTANTIATE_TEST_SUITE_P(Sizes, Powder, both_sizes);

TEST_P(Powder, APileKeepsItsCountAndIsARoundCone) {
  for (const char* material : {"sand", "mud", "ash"}) {
    SCOPED_TRACE(material);
    Scene pile(GetParam());
    const double size = GetParam();
    const std::int64_t grains = pile.fill(in_metres({{-6, 4, -6}, {6, 64, 6}}, size), material);
    ASSERT_TRUE(pile.comes_to_rest(120));
    EXPECT_EQ(pile.count(material, in_metres({{-40, 0, -40}, {40, 64, 40}}, size)), grains);

    const auto height_at = [&](double radius, double angle) {
      const DVec3 above = DVec3(radius * std::cos(angle) + 0.01, 70, radius * std::sin(angle) + 0.01) * size;
      return pile.simulation.raycast(above, {0, -1, 0}, 1000)->at.y / size;
    };
    std::pair feet(1e9, 0.0);
    for (int direction = 0; direction < 16; ++direction) {
      const double angle = direction * std::numbers::pi / 8;
      double foot = 0;
      while (height_at(foot, angle) > 0.5) foot += 0.25;
      feet = {std::min(feet.first, foot), std::max(feet.second, foot)};
      const double degrees = std::atan(height_at(0, 0) / foot) * 180 / std::numbers::pi;
      EXPECT_GT(degrees, 25);
      EXPECT_LT(degrees, 40);
    }
    EXPECT_LT(feet.second / feet.first, 1.17) << "a square's is 1.41";
  }
}

TEST_P(Powder, ItFallsAtOneSpeedWhateverItsSize) {
  const std::int64_t grains = scene.fill(DBox{{0, 10, 0}, {1, 11, 1}}, "sand");
  scene.run(1);
  EXPECT_EQ(scene.count("sand", DBox{{0, 5, 0}, {1, 7, 1}}), grains);
}

TEST_P(Powder, ItSinksThroughWaterAndRaisesIt) {
  scene.build_tank({{0, 0, 0}, {2, 6, 2}});
  scene.fill(DBox{{0, 0, 0}, {2, 3, 2}}, "water");
  const std::int64_t levels = scene.levels();
  const std::int64_t grains = scene.fill(DBox{{0, 4, 0}, {2, 5, 2}}, "sand");
  ASSERT_TRUE(scene.comes_to_rest(60));
  EXPECT_EQ(scene.count("sand", DBox{{0, 0, 0}, {2, 2, 2}}), grains);
  EXPECT_EQ(scene.levels(), levels);
  EXPECT_NEAR(scene.simulation.elements().immersion({1, 3, 1}, 3).depth, 1, 0.05);
}

TEST_P(Powder, WhatStoodOnItFallsWhenItRunsOut) {
  scene.fill(DBox{{0, 0, 0}, {1, 4, 1}}, "sand");
  const std::int64_t bricks = scene.fill(DBox{{0, 4, 0}, {1, 5, 1}}, "brick");
  scene.run(5);
  EXPECT_EQ(scene.count("brick"), 0);
  EXPECT_GE(scene.body_voxels(), bricks);
}

// A cliff of sand 8 voxels high where x < 0.
class Dune final : public Generator {
 public:
  explicit Dune(const Palette& palette) : sand_(*palette.plain("sand")) {}

  ChunkRef generate(const IVec3& chunk, int /*lod*/) const override {
    const int top = (chunk.x < 0 ? 8 : 0) - chunk.y * chunk_edge;
    return Chunk::uniform(air)->painted(Mask::of_box({IVec3(0), {chunk_edge, top, chunk_edge}}), sand_);
  }
  HeightBounds column(const IVec2& /*chunk_xz*/, int /*lod*/) const override { return everywhere(); }
  HeightBounds everywhere() const override { return {0, 8}; }
  Viewpoint start() const override { return {}; }
  std::uint64_t digest() const override { return 2; }

 private:
  Voxel sand_;
};

TEST(GeneratedPowder, LiesStillUntilDisturbed) {
  const auto palette = std::make_shared<Palette>(MaterialTable::built_in());
  Scene scene({palette, std::make_shared<Dune>(*palette), 0.1});
  const DBox foot{{0, 0, -1}, {2, 1, 1}};
  EXPECT_EQ(scene.count("sand", foot), 0);
  scene.run(1);
  EXPECT_EQ(scene.count("sand", foot), 0);
  scene.carve(Sphere{{0, 0.2, 0}, 0.2});
  scene.run(1);
  EXPECT_GT(scene.count("sand", foot), 20);
}

}  // namespace
}  // namespace talus::test
