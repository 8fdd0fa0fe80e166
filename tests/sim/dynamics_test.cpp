#include <chrono>
#include <cmath>
#include <thread>

#include "support/rig.hpp"
#include "talus/world/detail/streamer.hpp"

namespace talus::test {
namespace {

constexpr double gravity = 9.81;

// A round shape as one box for each row of voxels. It lies along z, and is a ball when `length` is 0.
std::vector<DBox> rounded(int radius, int length) {
  std::vector<DBox> boxes;
  for (int y = -radius; y < radius; ++y) {
    for (int x = -radius; x < radius; ++x) {
      const double room = radius * radius - (x + 0.5) * (x + 0.5) - (y + 0.5) * (y + 0.5);
      const int half = room > 0.25 ? static_cast<int>(std::lround(std::sqrt(room))) + length / 2 : 0;
      if (half > 0) boxes.push_back(in_metres({{x, y, -half}, {x + 1, y + 1, half}}, 0.1));
    }
  }
  return boxes;
}

TEST(Dynamics, FreeFallFollowsTheory) {
  Rig rig(describe_level("void"));
  const VolumeId id = rig.add({{cube(0.4)}});
  rig.step(60);
  EXPECT_NEAR(rig.body(id).position.y, -gravity / 2, 0.005 * gravity / 2);
  EXPECT_NEAR(rig.body(id).velocity.y, -gravity, 1e-3);
}

DVec3 slide_from(const DVec3& origin, const Vec3& velocity, double voxel_size = 0.1) {
  Rig rig(describe_level("flat", voxel_size));
  const double edge = voxel_size * 4;
  const DVec3 start = origin + DVec3(0, edge / 2, 0);
  const VolumeId id = rig.add({.boxes = {cube(edge)}, .pose = {start}, .velocity = velocity});
  EXPECT_TRUE(rig.settle(300));
  return rig.body(id).position - start;
}

TEST(Dynamics, ASlideStopsWhereTheorySays) {
  const double expected = 5 * 5 / (2 * 0.6 * gravity);
  for (const double voxel_size : {0.1, 1.0}) {
    for (const Vec3& velocity : {Vec3(5, 0, 0), Vec3(-3, 0, 4)}) {
      const DVec3 slid = slide_from(DVec3(0), velocity, voxel_size);
      EXPECT_LT(glm::distance(slid, DVec3(velocity) / 5.0 * expected), 0.02 * expected);
    }
  }
}

TEST(Dynamics, ASlideIsTheSame900KilometresOut) {
  for (const Vec3& velocity : {Vec3(5, 0, 0), Vec3(-3, 0, 4)}) {
    for (const DVec3& far : {DVec3(900'000, 0, 0), DVec3(-900'001.37, 0, 900'000.61)}) {
      EXPECT_LT(glm::distance(slide_from(DVec3(0), velocity), slide_from(far, velocity)), 1e-3);
    }
  }
}

TEST(Dynamics, TenStackedCubesStandAndSleep) {
  for (const auto& [voxel_size, edge, gap] :
       {std::tuple(0.1, 0.4, 0.0), {0.1, 0.2, 0.0}, {0.1, 1.0, 0.02}, {1.0, 2.0, 0.0}}) {
    Rig rig(describe_level("flat", voxel_size));
    for (int i = 0; i < 10; ++i) rig.add({.boxes = {cube(edge)}, .pose = {{0, edge / 2 + i * (edge + gap), 0}}});
    EXPECT_TRUE(rig.settle(240)) << edge;
    for (int i = 0; i < 10; ++i)
      EXPECT_LT(glm::distance(rig.body(i + 1).position, {0, (i + 0.5) * edge, 0}), 0.01 + edge / 200) << edge;
  }
}

TEST(Dynamics, ASleeperFallsAtOnceWhenItsSupportGoes) {
  for (const int way : {0, 1, 2}) {
    Rig rig;
    const DBox plinth{{-1, 0, -1}, {1, 1, 1}};
    way < 2 ? rig.fill(plinth) : rig.add({{plinth}});
    const VolumeId crate = rig.add({.boxes = {cube(0.6)}, .pose = {{0, 1.3, 0}}}, "wood");
    const VolumeId on_crate = rig.add({.boxes = {cube(0.4)}, .pose = {{0, 1.8, 0}}}, "wood");
    ASSERT_TRUE(rig.settle(120));
    way == 1 ? rig.fill(plinth, "air") : rig.carve(plinth).removed;
    rig.step(1);
    EXPECT_LT(rig.body(crate).velocity.y, -0.1) << way;
    EXPECT_FALSE(rig.body(on_crate).asleep);
    ASSERT_TRUE(rig.settle(300));
    EXPECT_NEAR(rig.body(crate).position.y, 0.3, 0.005);
  }
}

TEST(Dynamics, NothingCatchesOnSeams) {
  for (const auto& [boxes, height] :
       {std::pair(std::vector{cube(0.6)}, 0.3), {rounded(5, 0), 0.5}, {rounded(3, 8), 0.3}}) {
    for (const Vec3& velocity : {Vec3(8, 0, 0), Vec3(-6, 0, 7)}) {
      Rig rig;
      // A floor whose top is in the middle of its chunks, over hollows that break it into many boxes.
      rig.fill(DBox{{-40, 0, -3}, {45, 0.7, 45}});
      for (int i = -12; i < 14; ++i) rig.fill(DBox{{i * 3.1, 0, -3}, {i * 3.1 + 0.5, 0.5, 45}}, "air");
      EXPECT_TRUE(rig.simulation.physics().configure({.friction = 0}));
      const VolumeId id =
          rig.add({.boxes = boxes, .pose = {{0, 0.7 + height, 0}, turned(0.4F, {0, 1, 0})}, .velocity = velocity});
      rig.step(300);
      EXPECT_LT(glm::distance(rig.body(id).velocity, velocity), 0.01F * glm::length(velocity));
      EXPECT_NEAR(rig.body(id).position.y, 0.7 + height, 0.005);
    }
  }
}

TEST(Dynamics, ABallNeverEntersABlockThroughASeamOrCorner) {
  // Three voxels of 1 m a side would be one box, so the block straddles eight chunks.
  const DBox block{DVec3(-1), DVec3(2)};
  for_each_cell({IVec3(-1), IVec3(3)}, [&](const IVec3& corner) {
    const Vec3 outwards(glm::vec<3, int>(glm::greaterThan(corner, IVec3(1))) -
                        glm::vec<3, int>(glm::lessThan(corner, IVec3(0))));
    if (outwards == Vec3(0)) return;
    for (const float speed : {5.0F, 40.0F}) {
      Rig rig(describe_level("void"));
      EXPECT_TRUE(rig.simulation.physics().configure({.gravity = 0, .fracture = false}));
      rig.fill(block);
      const Vec3 direction = -glm::normalize(outwards);
      const VolumeId id = rig.add(
          {.boxes = rounded(3, 0), .pose = {DVec3(corner) - DVec3(direction) * 1.5}, .velocity = direction * speed});
      for (int tick = 0; tick < 30; ++tick) {
        rig.step(1);
        ASSERT_FALSE(block.grown(0.1).contains(rig.body(id).position))
            << corner.x << corner.y << corner.z << " " << speed;
      }
    }
  });
}

class SlowGenerator final : public Generator {
 public:
  explicit SlowGenerator(std::shared_ptr<const Generator> level) : level_(std::move(level)) {}

  // Workers take 2 s over their first chunk, so streaming delivers nothing while the test runs.
  ChunkRef generate(const IVec3& chunk, int lod) const override {
    if (std::this_thread::get_id() != test_thread_) std::this_thread::sleep_until(ready_);
    return level_->generate(chunk, lod);
  }
  HeightBounds column(const IVec2& chunk_xz, int lod) const override { return level_->column(chunk_xz, lod); }
  HeightBounds everywhere() const override { return level_->everywhere(); }
  Viewpoint start() const override { return level_->start(); }
  std::uint64_t digest() const override { return level_->digest(); }

 private:
  std::shared_ptr<const Generator> level_;
  std::thread::id test_thread_ = std::this_thread::get_id();
  std::chrono::steady_clock::time_point ready_ = std::chrono::steady_clock::now() + std::chrono::seconds(2);
};

TEST(Dynamics, GroundThatHasNotStreamedInStillHolds) {
  WorldDescription description = describe_level("flat");
  description.generator = std::make_shared<SlowGenerator>(description.generator);
  Rig rig(description, 2);
  const DVec3 far(5000, 3, -7000);
  Streamer streamer(rig.simulation.world().generated(), rig.jobs);
  streamer.update(chunk_of(voxel_at(far, 0.1)));
  const VolumeId id = rig.add({.boxes = {cube(0.4)}, .pose = {far}});
  EXPECT_TRUE(rig.simulation.player().place(far + DVec3(3, 0, 0)));
  ASSERT_TRUE(rig.settle(200));
  EXPECT_NEAR(rig.body(id).position.y, 0.2, 0.005);
  EXPECT_NEAR(rig.simulation.player().state()->position.y, 0, 0.001);
}

TEST(Dynamics, AFastCubeStopsAtAThinWall) {
  Rig rig(describe_level("void"));
  rig.fill(DBox{{10, -5, -5}, {10.1, 5, 5}});
  const VolumeId id =
      rig.add({.boxes = {cube(0.2)}, .pose = {DVec3(0), turned(0.5F, {1, 2, 3})}, .velocity = {100, 0, 0}});
  rig.step(20);
  EXPECT_LT(rig.body(id).position.x, 10);
}

TEST(Dynamics, ACollisionKeepsMomentum) {
  Rig rig(describe_level("void"));
  EXPECT_TRUE(rig.simulation.physics().configure({.gravity = 0, .fracture = false}));
  const VolumeId a =
      rig.add({.boxes = {cube(0.6)}, .pose = {{-1, 0.1, 0}, turned(1, {1, 1, 0})}, .velocity = {6, 0, 0}});
  const VolumeId b = rig.add({.boxes = {cube(1)}, .pose = {{1, 0, 0.2}}}, "wood");
  rig.step(60);
  const DVec3 momentum =
      DVec3(rig.body(a).velocity) * rig.body(a).mass + DVec3(rig.body(b).velocity) * rig.body(b).mass;
  EXPECT_GT(rig.body(b).velocity.x, 1);
  EXPECT_LT(glm::distance(momentum / rig.body(a).mass, {6, 0, 0}), 1e-3);
}

TEST(Dynamics, AChipBearsABlockWithoutBeingCrushed) {
  Rig rig;
  const VolumeId chip =
      rig.add({.boxes = {{{0, 0, 0}, {0.2, 0.1, 0.1}}, {{0, 0, 0}, {0.1, 0.1, 0.2}}}, .pose = {{0.4, 0, -0.1}}});
  const VolumeId block = rig.add({.boxes = {{{-0.7, 0, -0.7}, {0.7, 1, 0.7}}}, .pose = {{0, 0.11, 0}}});
  EXPECT_TRUE(rig.settle(300));
  EXPECT_LT(rig.simulation.physics().deepest_penetration(), 0.005);
  EXPECT_NEAR(rig.body(chip).position.y, 0.05, 0.01);
  EXPECT_GT(rig.body(block).position.y, 0.53);
}

TEST(Dynamics, APileLosesEnergyAndSleeps) {
  Rig rig;
  Random random(7);
  for_each_cell({IVec3(0), {4, 5, 4}}, [&](const IVec3& cell) {
    const Vec3 axis{random.between(-1, 1), random.between(-1, 1), 1};
    rig.add({.boxes = {{{0, 0, 0}, {0.6, 0.2, 0.2}}, {{0, 0, 0}, {0.2, 0.5, 0.2}}},
             .pose = {DVec3(cell + 1) * 1.3, turned(random.between(0, 6), axis)}},
            cell.y % 2 == 0 ? "wood" : "metal");
  });
  const double initial = rig.energy();
  double before = initial;
  for (int tick = 0; tick < 600; ++tick) {
    rig.step(1);
    ASSERT_LT(rig.energy(), before + initial * 1e-3) << tick;
    before = rig.energy();
  }
  EXPECT_EQ(rig.simulation.physics().awake_count(), 0U);
  EXPECT_LT(rig.simulation.physics().deepest_penetration(), 0.01);
}

TEST(Dynamics, OverlapSeparatesGently) {
  const std::vector<DBox> corner{{{-0.4, -0.4, -0.4}, {0.4, 0, 0.4}}, {{-0.4, 0, -0.4}, {0, 0.4, 0.4}}};
  for (const std::vector<DBox>& boxes : {std::vector{cube(0.8)}, corner}) {
    for (const DVec3& second : {DVec3(0, 0.4, 0), DVec3(0.2, 0.5, 0.1), DVec3(6.4, 0, 0), DVec3(6.3, -3.3, 0.1)}) {
      Rig rig;
      rig.add({.boxes = boxes, .pose = {{0, 0.4, 0}}});
      const VolumeId id = rig.add({.boxes = boxes, .pose = {second}});
      for (int tick = 0; tick < 400; ++tick) {
        rig.step(1);
        ASSERT_LT(rig.body(id).velocity.y, 2) << second.x;
      }
      EXPECT_TRUE(rig.settle(200)) << second.x;
      EXPECT_GT(rig.body(id).position.y, 0.25) << second.x;
      EXPECT_LT(rig.simulation.physics().deepest_penetration(), 0.01) << second.x;
    }
  }
}

TEST(Dynamics, ACubeSunkInAnySeamComesToRestOnTheSurface) {
  Random random(11);
  for (int trial = 0; trial < 200; ++trial) {
    Rig rig;
    const Vec3 axis{random.between(-1, 1), random.between(-1, 1), 0.5F};
    const DVec3 at{random.between(-0.5F, 0.5F), random.between(-0.5F, 0.5F), random.between(-0.5F, 0.5F)};
    const VolumeId id = rig.add({.boxes = {cube(0.8)}, .pose = {at, turned(random.between(0, 2), axis)}});
    ASSERT_TRUE(rig.settle(600)) << trial;
    const Vec3 up = glm::abs(glm::conjugate(rig.body(id).rotation) * Vec3(0, 1, 0));
    ASSERT_NEAR(rig.body(id).position.y - 0.4 * (up.x + up.y + up.z), 0, 0.002)
        << "the lowest corner, in trial " << trial;
  }
}

TEST(Dynamics, ASmallBodyInsideALargeOneLeavesSidewaysNotThroughTheGround) {
  for (const DVec3& at : {DVec3(0.3, 0, 0.3), DVec3(0.7, 0.4, 0.7), DVec3(1.3, 0, 0.7)}) {
    Rig rig;
    rig.add({{{DVec3(0), DVec3(2)}}}, "wood");
    const VolumeId id = rig.add({.boxes = {{DVec3(0), DVec3(0.5)}}, .pose = {at}}, "wood");
    EXPECT_TRUE(rig.settle(600));
    EXPECT_NEAR(rig.body(id).position.y, 0.25, 0.005);
    EXPECT_LT(rig.simulation.physics().deepest_penetration(), 0.01);
  }
}

TEST(Dynamics, TheOldestSleepersGoFirstAndMoversNever) {
  Rig rig;
  for (int i = 0; i < 4; ++i) rig.add({.boxes = {cube(0.4)}, .pose = {{i * 2, 0.2, 0}}});
  ASSERT_TRUE(rig.settle(60));
  EXPECT_TRUE(rig.simulation.physics().configure({.max_bodies = 3}));
  rig.add({.boxes = {cube(0.4)}, .pose = {{0, 500, 0}}});
  rig.step(1);
  EXPECT_EQ(rig.simulation.physics().bodies().front().id, 3U);
  EXPECT_EQ(rig.simulation.physics().remove_sleeping_bodies(), 2U);
  EXPECT_TRUE(rig.simulation.physics().configure({.max_bodies = 0}));
  rig.step(1);
  EXPECT_EQ(rig.simulation.physics().body_count(), 1U);
}

TEST(Dynamics, ABodyThatLeavesTheExtentIsRemoved) {
  WorldDescription description = describe_level("flat");
  description.extent = DVec3(10, 20, 10);
  Rig rig(description);
  const VolumeId stays = rig.add({.boxes = {cube(0.4)}, .pose = {{0, 1, 0}}});
  rig.add({.boxes = {cube(0.4)}, .pose = {{4, 1, 0}}, .velocity = {10, 0, 0}});
  EXPECT_TRUE(rig.settle(200));
  EXPECT_EQ(rig.simulation.world().volumes().size(), 1U);
  EXPECT_NEAR(rig.body(stays).position.y, 0.2, 0.005);
}

}  // namespace
}  // namespace talus::test
