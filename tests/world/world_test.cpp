#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <set>
#include <thread>

#include "support/levels.hpp"
#include "talus/core/jobs.hpp"
#include "talus/world/detail/region.hpp"
#include "talus/world/detail/streamer.hpp"
#include "talus/world/queries.hpp"

namespace talus::test {
namespace {

constexpr Voxel stone = 1;

DVec3 random_point(Random& random, float reach) {
  return {random.between(-reach, reach), random.between(-reach, reach), random.between(-reach, reach)};
}

bool is_inside(const Shape& shape, const DVec3& point) {
  if (const auto* box = std::get_if<DBox>(&shape)) return box->contains(point);
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return glm::distance(point, sphere->centre) <= sphere->radius;
  const auto& [a, b, radius] = std::get<Capsule>(shape);
  const double along = std::clamp(glm::dot(point - a, b - a) / glm::dot(b - a, b - a), 0.0, 1.0);
  return glm::distance(point, a + (b - a) * along) <= radius;
}

TEST(Region, HoldsExactlyTheCentresInsideInAnyGrid) {
  for (int seed = 0; seed < 60; ++seed) {
    Random random(seed);
    const DVec3 a = random_point(random, 1.5F);
    DVec3 b = random_point(random, 1.5F);
    if (seed % 4 == 0) b = a + DVec3(seed % 8 == 0 ? 1.3 : 0, seed % 8 == 0 ? 0 : 1.3, 0);
    const double radius = random.between(0.05F, 1.5F);
    const Shape shape = std::array<Shape, 3>{DBox{glm::min(a, b), glm::max(a, b) + 0.3}, Sphere{a, radius},
                                             Capsule{a, b, radius}}[seed % 3];
    Pose grid;
    if (seed % 2 == 1) grid = {random_point(random, 1), glm::normalize(Quat(0.5F, Vec3(random_point(random, 1))))};

    std::map<IVec3, Mask, CellOrder> masks;
    Region(shape, 0.1, grid).for_each_chunk(IBox().grown(1000), [&](const IVec3& chunk, const Mask& mask) {
      masks[chunk] = mask;
    });
    const DMat3 basis = grid.basis();
    for_each_cell(IBox().grown(2), [&](const IVec3& chunk) {
      Mask expected;
      for_each_cell(voxels_of(chunk), [&](const IVec3& voxel) {
        if (is_inside(shape, basis * ((DVec3(voxel) + 0.5) * 0.1) + grid.position)) expected.set(within_chunk(voxel));
      });
      EXPECT_TRUE(masks[chunk] == expected) << seed;
    });
  }
}

TEST(Region, BoxesAreHalfOpenAndRoundShapesClosed) {
  const auto voxels_in = [](const Shape& shape) { return World(describe_level("void")).fill(shape, stone); };
  EXPECT_EQ(voxels_in(DBox{DVec3(0.05), DVec3(0.35)}), 27);
  EXPECT_EQ(voxels_in(DBox{DVec3(0.05), DVec3(0.05)}), 0);
  EXPECT_EQ(voxels_in(DBox{DVec3(899'999.95), DVec3(900'000.25)}), 27);
  EXPECT_EQ(voxels_in(Sphere{DVec3(0.35), 0.1}), 7);
  EXPECT_EQ(voxels_in(Sphere{DVec3(0.35), 0}), 1);
  EXPECT_EQ(voxels_in(Capsule{DVec3(0.05), {0.05, 0.05, 0.95}, 0.1}), 52);
  EXPECT_EQ(voxels_in(Capsule{DVec3(0.05), DVec3(0.95), 0}), 10);
}

TEST(World, EachSideOfAChunkBorderIsItsOwnVoxel) {
  constexpr std::array<int, 6> places{-33, -32, -1, 0, 31, 32};
  for_each_cell({IVec3(0), IVec3(6)}, [&](const IVec3& choice) {
    const IVec3 cell(places[choice.x], places[choice.y], places[choice.z]);
    World world(describe_level("void"));
    EXPECT_EQ(world.fill(in_metres({cell, cell + 1}, 0.1), stone), 1);
    EXPECT_EQ(world.voxel(cell), stone);
    EXPECT_EQ(count_materials(world, DBox().grown(7))[stone], 1);
  });
}

TEST(World, TheJournalAndTheEditedMaskHoldWhatChanged) {
  World world(describe_level("flat"));
  EXPECT_EQ(world.fill(DBox{{0, -0.2, 0}, {0.3, 0.1, 0.4}}, stone), 12);
  const std::vector<Change> changes = world.take_changes();
  ASSERT_EQ(changes.size(), 1U);
  EXPECT_EQ(changes[0].voxels, (IBox{{0, 0, 0}, {3, 1, 4}}));
  EXPECT_TRUE(changes[0].before->empty());
  EXPECT_EQ(changes[0].after, world.chunk(terrain_id, IVec3(0)));
  EXPECT_EQ(world.edited_voxels(IVec3(0)).count(), 12);
  EXPECT_EQ(world.edited_chunks().size(), 1U);
  EXPECT_TRUE(world.take_changes().empty());
}

// The first voxel in which the ray spends any length, found by testing every voxel.
std::optional<double> brute_force_ray(const std::set<IVec3, CellOrder>& solids, const DVec3& from,
                                      const DVec3& direction) {
  std::optional<double> nearest;
  for (const IVec3& cell : solids) {
    if (cell == IVec3(glm::floor(from))) return 0;
    double enter = 0;
    double leave = 1e9;
    for (int axis = 0; axis < 3; ++axis) {
      if (direction[axis] == 0) {
        if (std::floor(from[axis]) != cell[axis]) leave = -1;
        continue;
      }
      const double low = (cell[axis] - from[axis]) / direction[axis];
      const double high = (cell[axis] + 1 - from[axis]) / direction[axis];
      enter = std::max(enter, std::min(low, high));
      leave = std::min(leave, std::max(low, high));
    }
    if (leave > enter + 1e-9) nearest = std::min(nearest.value_or(enter), enter);
  }
  return nearest;
}

TEST(Raycast, MatchesBruteForceFromGridPointsAndAnywhere) {
  Random random(3);
  World world(describe_level("void"));
  std::set<IVec3, CellOrder> solids;
  for (int i = 0; i < 2500; ++i) {
    const IVec3 cell = IVec3(random_point(random, 12)) + (i % 2 == 0 ? IVec3(0) : IVec3(70, 70, 0));
    solids.insert(cell);
    world.fill(in_metres({cell, cell + 1}, 0.1), stone);
  }
  int hits = 0;
  for (int i = 0; i < 150; ++i) {
    const bool on_grid = i % 3 != 0;
    const DVec3 point = random_point(random, i % 2 == 0 ? 14 : 40);
    const DVec3 from = on_grid ? glm::round(point) : point;
    for_each_cell({IVec3(-1), IVec3(2)}, [&](const IVec3& step) {
      if (step == IVec3(0)) return;
      const DVec3 direction = glm::normalize(on_grid ? DVec3(step) : random_point(random, 1));
      const std::optional<double> expected = brute_force_ray(solids, from, direction);
      const std::optional<RayHit> hit = raycast(world, from * 0.1, direction, 1000);
      ASSERT_EQ(hit.has_value(), expected.has_value()) << i;
      if (!hit) return;
      EXPECT_NEAR(hit->distance, *expected * 0.1, 1e-7) << i;
      EXPECT_TRUE(solids.contains(hit->cell));
      EXPECT_LT(glm::dot(DVec3(hit->normal), direction), 0);
      ++hits;
    });
  }
  EXPECT_GT(hits, 1000);
}

TEST(Raycast, TheFloorFacesUpEvenAtAGridCorner) {
  World world(describe_level("flat"));
  world.fill(DBox{{-5, 0, -5}, {5, 1, 5}}, world.palette().plain("water").value());
  const RayHit hit = raycast(world, {0, 2, 0}, glm::normalize(DVec3(1, -1, 1)), 10).value();
  EXPECT_EQ(hit.normal, Vec3(0, 1, 0));
  EXPECT_LT(glm::distance(hit.at, {2, 0, 2}), 1e-9);
  EXPECT_TRUE(raycast(world, {0, 2, 0}, {0, -1, 0}, 2));
  EXPECT_FALSE(raycast(world, {0, 2, 0}, {0, -1, 0}, 1.99));
  EXPECT_EQ(raycast(world, {0, -2, 0}, {0, 1, 0}, 10)->distance, 0);
}

TEST(Raycast, AnEndlessRayIntoNothingGeneratesNothing) {
  for (const char* level : {"void", "flat"}) {
    const World world(describe_level(level));
    for (const DVec3& direction : {DVec3(0, 1, 0), DVec3(1, 0, 0), DVec3(0.6, 0, -0.8)}) {
      EXPECT_FALSE(raycast(world, DVec3(0), direction, 1e300));
    }
    EXPECT_EQ(world.generated()->memory_bytes(), 0U);
  }
}

class RecordingGenerator final : public Generator {
 public:
  ChunkRef generate(const IVec3& chunk, int /*lod*/) const override {
    order.push_back(chunk);
    return Chunk::uniform(stone);
  }
  HeightBounds column(const IVec2& /*chunk_xz*/, int /*lod*/) const override { return {0, 0}; }
  HeightBounds everywhere() const override { return {0, 0}; }
  Viewpoint start() const override { return {}; }
  std::uint64_t digest() const override { return 0; }

  mutable std::vector<IVec3> order;  // One worker writes it.
};

TEST(Streamer, GoesNearestFirstAndDropsStaleWork) {
  const auto generator = std::make_shared<RecordingGenerator>();
  std::atomic<bool> held = true;
  JobSystem jobs(2);
  jobs.submit([&] { held.wait(true); });
  Streamer streamer(std::make_shared<GeneratedChunks>(generator), jobs);
  streamer.update({500, 0, 0});
  streamer.update({0, 0, 0});
  held = false;
  held.notify_all();
  while (streamer.queued() > 0) std::this_thread::yield();
  const auto distance = [](const IVec3& chunk) { return chunk.x * chunk.x + chunk.z * chunk.z; };
  EXPECT_TRUE(std::ranges::is_sorted(generator->order, {}, distance));
  EXPECT_EQ(distance(generator->order.back()), Streamer::radius * Streamer::radius);
}

TEST(Streamer, MemoryLevelsOffInAFlightAndEditsSurviveIt) {
  JobSystem jobs(2);
  World world(describe_level("flat"));
  world.fill(DBox{{0, -1, 0}, {1, 0, 1}}, air);
  Streamer streamer(world.generated(), jobs);
  constexpr std::size_t columns = (2 * Streamer::radius + 1) * (2 * Streamer::radius + 1);
  // Ten minutes at 190 m/s. The flier touches the ground that it passes, and never waits for the workers.
  for (int tick = 0; tick < 36'000; ++tick) {
    streamer.update({tick, 0, 0});
    world.chunk(terrain_id, {tick, -1, 0});
    ASSERT_LE(streamer.queued(), columns);
    ASSERT_LE(world.generated()->size(), 3 * columns);
  }
  EXPECT_EQ(world.voxel({5, -5, 5}), air);
}

}  // namespace
}  // namespace talus::test
