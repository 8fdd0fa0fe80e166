#include <gtest/gtest.h>

#include "support/scripted.hpp"
#include "talus/client/camera_shake.hpp"
#include "talus/client/charts.hpp"
#include "talus/client/cutaway.hpp"
#include "talus/client/overhead_camera.hpp"
#include "talus/client/picking.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::test {
namespace {

constexpr const char* blocky_plain = R"({"do": "world", "level": "flat", "voxel_size": 1})";

TEST(Cutaway, ItOpensWhatHidesACharacterForThePictureAlone) {
  Host host(1);
  must(host, blocky_plain);
  const DVec3 feet(0.5, 0, 0.5);
  const DVec3 eye(0.5, 30, 25);
  Cutaway cutaway;
  EXPECT_EQ(cutaway.choose(*host.snapshot(), feet, eye, 1).radius, 0);

  must(host, R"({"do": "fill", "box": [[-30, 0, 3], [30, 12, 6]], "material": "brick"})");
  const std::shared_ptr<const Snapshot> whole = host.snapshot();
  const Voxel cap = host.simulation().world().palette().plain("metal").value();
  const Cut cut = cutaway.choose(*whole, feet, eye, 1);
  const std::shared_ptr<const Snapshot> shown = cutaway.apply(whole, cut, cap);
  const auto ray = [](const Snapshot& world, const DVec3& from, const DVec3& to) {
    SnapshotTerrain terrain(world);
    return raycast(terrain, from, glm::normalize(to - from), glm::distance(from, to));
  };
  const DVec3 head = feet + DVec3(0, 1.6, 0);
  EXPECT_TRUE(ray(*host.snapshot(), eye, head));
  EXPECT_FALSE(ray(*shown, eye, head));
  const std::optional<RayHit> stump = ray(*shown, {0.5, 20, 4.5}, {0.5, -1, 4.5});
  ASSERT_TRUE(stump);
  EXPECT_EQ(stump->voxel, cap);
  EXPECT_EQ(stump->at.y, cut.height);
  EXPECT_EQ(ray(*shown, {25.5, 20, 4.5}, {25.5, -1, 4.5}).value_or(RayHit()).at.y, 12) << "far from the line of sight";
}

TEST(OverheadCamera, ItLeadsTowardsTheAimTurnsAndZooms) {
  Host host(1);
  must(host, blocky_plain);
  OverheadCamera camera;
  const auto settled = [&](const DVec3& aim) {
    camera.jump();
    return camera.follow(*host.level(), DVec3(0), aim, 1);
  };
  const Viewpoint plain = settled(DVec3(0));
  EXPECT_LT(glm::distance(Screen{plain, 34, {200, 100}}.pixel({0, 1, 0}).value_or(Vec2(0)), Vec2(100, 50)), 4);
  EXPECT_GT(settled({10, 0, 0}).position.x, plain.position.x + 0.5);
  camera.turn(std::numbers::pi / 2);
  camera.zoom(100);
  const Viewpoint close = settled(DVec3(0));
  EXPECT_NEAR(camera.ahead().x, 1, 1e-6);
  EXPECT_NEAR(glm::length(close.position), OverheadCamera::nearest, 1.5);
  camera.zoom(-100);
  const Viewpoint distant = settled(DVec3(0));
  const Screen screen{distant, 34, {200, 100}};
  EXPECT_GT(screen.pixel(distant.position + DVec3(1e4, 0, 0)).value_or(Vec2(-1)).y, 10) << "no horizon shows";
}

TEST(Screen, APixelsRayComesBackToIt) {
  const Screen screen{{{5, 9, -3}, glm::normalize(Vec3(1, -1, 2))}, 40, {640, 360}};
  for (const Vec2 pixel : {Vec2(0), Vec2(320, 180), Vec2(600, 20)}) {
    EXPECT_LT(glm::distance(screen.pixel(screen.camera.position + screen.ray(pixel) * 7.0).value_or(Vec2(-9)), pixel),
              0.01);
    EXPECT_FALSE(screen.pixel(screen.camera.position - screen.ray(pixel)));
  }
}

TEST(CameraShake, ItGoesByTheSquareOfTraumaAndWearsOff) {
  const auto stray = [](double trauma, double seconds) {
    CameraShake shake;
    shake.add(trauma);
    shake.shaken({}, seconds);
    return glm::length(shake.shaken({}, 0).position);
  };
  EXPECT_GT(stray(0.5, 0.01), 0);
  EXPECT_NEAR(stray(1, 0.01) / stray(0.5, 0.01), 4, 0.3);
  EXPECT_EQ(stray(5, 0.75), 0);
}

TEST(CameraShake, ItRollsTheViewALittleBothWays) {
  CameraShake shake;
  DVec2 rise(0);  // The least and the most height of the camera's right.
  for (int frame = 0; frame < 60; ++frame) {
    shake.add(1);
    const Mat3 axes = camera_axes(shake.shaken({}, tick_seconds));
    EXPECT_NEAR(glm::dot(axes[0], axes[1]), 0, 1e-6);
    EXPECT_EQ(axes[2], Viewpoint().look);
    rise = {std::min<double>(rise.x, axes[0].y), std::max<double>(rise.y, axes[0].y)};
  }
  EXPECT_NEAR(rise.x, -0.023, 0.005);
  EXPECT_NEAR(rise.y, 0.023, 0.005);
}

TEST(Charts, AnEditShowsWhereItIsAndNothingIsReadTwice) {
  Host host(1);
  must(host, blocky_plain);
  TerrainCharter charter;
  const auto red_at = [&](const DVec2& place) {
    const Chart& chart = charter.chart();
    const IVec2 pixel((place - chart.corner) / chart.metres * DVec2(chart.image.size));
    const std::size_t at = std::size_t{4} * (pixel.y * chart.image.size.x + pixel.x);
    return chart.image.rgba[at] - chart.image.rgba[at + 1];
  };
  EXPECT_TRUE(charter.follow(*host.snapshot(), DVec3(0), 99));
  EXPECT_FALSE(charter.follow(*host.snapshot(), DVec3(0), 99));
  const int elsewhere = red_at({-45, 25});
  must(host, R"({"do": "fill", "box": [[20, 0, -50], [30, 2, -40]], "material": "brick"})");
  EXPECT_TRUE(charter.follow(*host.snapshot(), DVec3(0), 99));
  EXPECT_GT(red_at({25, -45}), elsewhere + 20);
  EXPECT_EQ(red_at({-45, 25}), elsewhere);
}

}  // namespace
}  // namespace talus::test
