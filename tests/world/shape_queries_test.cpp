#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "support/levels.hpp"
#include "talus/world/queries.hpp"

namespace talus::test {
namespace {

constexpr Voxel solid_voxel = 1;
constexpr double endless = std::numeric_limits<double>::infinity();
constexpr DVec3 down(0, -1, 0);
constexpr DVec3 east(1, 0, 0);

DVec3 point_within(Random& random, float reach) {
  return {random.between(-reach, reach), random.between(-reach, reach), random.between(-reach, reach)};
}

Shape shape_at(int kind, const DVec3& centre, const DVec3& arm) {
  if (kind % 3 == 0) return DBox{centre - glm::abs(arm), centre + glm::abs(arm)};
  if (kind % 3 == 1) return Sphere{centre, std::abs(arm.y)};
  return Capsule{centre - arm, centre + arm, std::abs(arm.y) / 2};
}

// Loose voxels in the terrain and in two turned bodies, about the corner of eight chunks.
struct Scatter {
  struct Cube {
    VolumeId volume;
    IVec3 cell;
    Pose grid;

    DVec3 centre() const { return grid.to_world((DVec3(cell) + 0.5) * 0.1); }
  };

  explicit Scatter(Random& random) {
    for (int volume = 0; volume < 3; ++volume) {
      Pose pose;
      if (volume > 0) pose = {point_within(random, 0.4F), glm::normalize(Quat(0.5F, Vec3(point_within(random, 1))))};
      const VolumeId id = volume == 0 ? terrain_id : world.add_volume({0, pose, std::make_shared<ChunkMap>()}).id;
      for (int i = 0; i < 25; ++i) {
        const IVec3 cell = voxel_at(point_within(random, 0.6F), 0.1);
        world.write(id, chunk_of(cell), Mask::of_box({within_chunk(cell), within_chunk(cell) + 1}), solid_voxel);
        cubes.push_back({id, cell, pose});
      }
    }
  }

  World world{describe_level("void")};
  std::vector<Cube> cubes;
};

// The lowest value of a convex function.
template <class Function>
double lowest_at(double low, double high, const Function& function) {
  for (int i = 0; i < 50; ++i) {
    const double third = (high - low) / 3;
    function(low + third) < function(high - third) ? high -= third : low += third;
  }
  return low;
}

// A convex measure that is positive exactly while a shape and a cube are apart: metres, or for a box a lower bound.
double gap(const Shape& shape, const Scatter::Cube& cube) {
  const DMat3 basis = cube.grid.basis();
  const DVec3 centre = cube.centre();
  if (const auto* box = std::get_if<DBox>(&shape)) {
    const std::array<DVec3, 6> edges{east, down, DVec3(0, 0, 1), basis[0], basis[1], basis[2]};
    double widest = -endless;
    for (int pair = 0; pair < 36; ++pair) {
      const DVec3 axis = glm::cross(edges[pair / 6], edges[pair % 6]);
      if (pair / 6 >= pair % 6 || glm::length(axis) < 1e-9) continue;
      const double reach = glm::dot(glm::abs(axis), box->size() / 2.0) + glm::dot(glm::abs(axis * basis), DVec3(0.05));
      widest = std::max(widest, (std::abs(glm::dot(axis, box->centre() - centre)) - reach) / glm::length(axis));
    }
    return widest;
  }
  const auto distance = [&](const DVec3& point) {
    return glm::length(glm::max(glm::abs((point - centre) * basis) - 0.05, 0.0));
  };
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return distance(sphere->centre) - sphere->radius;
  const auto& capsule = std::get<Capsule>(shape);
  const auto along = [&](double t) { return distance(glm::mix(capsule.a, capsule.b, t)); };
  return along(lowest_at(0, 1, along)) - capsule.radius;
}

TEST(CastShape, StopsWhereASearchOfEveryVoxelDoes) {
  int starts_inside = 0;
  int hits = 0;
  int misses = 0;
  for (int seed = 0; seed < 240; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Scatter scatter(random);
    const DVec3 start = point_within(random, 1.2F);
    const DVec3 arm = point_within(random, 0.25F);
    const DVec3 direction = seed % 7 == 0 ? down : glm::normalize(point_within(random, 0.6F) - start);
    const double range = random.between(0.2F, 3);
    const auto gap_after = [&](double moved, const Scatter::Cube& cube) {
      return gap(shape_at(seed, start + direction * moved, arm), cube);
    };
    double expected = endless;
    for (const Scatter::Cube& cube : scatter.cubes) {
      if (glm::length(glm::cross(cube.centre() - start, direction)) > 0.7) continue;
      double inside = lowest_at(0, range, [&](double moved) { return gap_after(moved, cube); });
      if (gap_after(inside, cube) >= 0) continue;
      double outside = 0;
      for (int i = 0; i < 40; ++i) {
        const double middle = (inside + outside) / 2;
        (gap_after(middle, cube) < 0 ? inside : outside) = middle;
      }
      expected = std::min(expected, outside);
    }

    const auto hit = cast_shape(scatter.world, shape_at(seed, start, arm), direction, range);
    ASSERT_EQ(hit.has_value(), expected != endless);
    ++(!hit ? misses : expected == 0 ? starts_inside : hits);
    if (!hit) continue;
    ASSERT_NEAR(hit->distance, expected, 1e-5);
    EXPECT_EQ(hit->voxel, solid_voxel);
    const auto cube = std::ranges::find_if(
        scatter.cubes, [&](const Scatter::Cube& one) { return one.volume == hit->volume && one.cell == hit->cell; });
    ASSERT_NE(cube, scatter.cubes.end());
    EXPECT_LT(gap(Sphere{hit->at, 0}, *cube), 1e-5);
    if (expected == 0) continue;
    // The point is on the shape too, and the gap opens fastest along the normal.
    const DVec3 stop = start + direction * hit->distance;
    EXPECT_LT(gap(shape_at(seed, stop, arm), {0, IVec3(0), {hit->at - 0.05}}), 0);
    EXPECT_NEAR(gap(shape_at(seed, stop + DVec3(hit->normal) * 0.01, arm), *cube), 0.01, 1e-4);
  }
  EXPECT_GT(starts_inside, 10);
  EXPECT_GT(hits, 60);
  EXPECT_GT(misses, 30);
}

TEST(CastShape, LandsOnAFloorAndThenSlidesAlongItOrLeavesIt) {
  const World world(describe_level("flat"));
  const DVec3 arm(0.3, 0.4, 0.2);
  for (const double x : {0.0, 0.237, 900000.0}) {
    for (int kind = 0; kind < 3; ++kind) {
      const DVec3 start(x, 5, -x);
      const DVec3 direction = glm::normalize(east + down);
      const auto hit = cast_shape(world, shape_at(kind, start, arm), direction, endless);
      ASSERT_TRUE(hit);
      EXPECT_NEAR(glm::distance(hit->normal, Vec3(0, 1, 0)), 0, 1e-4);
      EXPECT_NEAR(hit->at.y, 0, 1e-5);
      const Shape landed = shape_at(kind, start + direction * hit->distance, arm);
      EXPECT_NEAR(bounds_of(landed).min.y, 0, 1e-7);
      EXPECT_FALSE(cast_shape(world, landed, east, endless));
      EXPECT_FALSE(cast_shape(world, landed, -down, endless));
      EXPECT_NEAR(cast_shape(world, landed, down, 1).value().distance, 0, 1e-7);
    }
  }
}

TEST(CastShape, MeetsAWallOnItsFaceAndNotOnABuriedEdge) {
  World world(describe_level("void"));
  world.fill(DBox{{1, -3, -3}, {1.2, 3, 3}}, solid_voxel);
  for (const DVec3& aim : {east + down, east - down, DVec3(1, 1, 1), DVec3(1, 0, -1)}) {
    for (const Shape& shape :
         {Shape(DBox().grown(0.2)), Shape(Sphere{DVec3(0), 0.2}), Shape(Sphere{}), Shape(DBox{})}) {
      const auto hit = cast_shape(world, shape, glm::normalize(aim), 10);
      ASSERT_TRUE(hit);
      EXPECT_NEAR(glm::distance(hit->normal, Vec3(-1, 0, 0)), 0, 1e-4) << shape.index();
      EXPECT_NEAR(hit->distance, (1 - bounds_of(shape).max.x) * glm::length(aim), 1e-6);
    }
  }
}

TEST(CastShape, PassesWaterAndGapsThatItJustFits) {
  World world(describe_level("flat"));
  world.fill(DBox{{0, -2, 0}, {0.4, 0, 0.4}}, world.palette().plain("water").value());
  EXPECT_NEAR(cast_shape(world, DBox{{0, 1, 0}, {0.4, 2, 0.4}}, down, 9).value().distance, 3, 1e-9);
  EXPECT_NEAR(cast_shape(world, DBox{{0, 1, 0}, {0.401, 2, 0.4}}, down, 9).value().distance, 1, 1e-9);
  EXPECT_NEAR(cast_shape(world, Sphere{{0.2, 1, 0.2}, 0.2}, down, 9).value().distance, 2.8, 1e-9);
  EXPECT_TRUE(cast_shape(world, Sphere{{5, 1, 5}, 0.5}, down, 0.5));
  EXPECT_FALSE(cast_shape(world, Sphere{{5, 1, 5}, 0.5}, down, 0.499));
}

TEST(CastShape, AnEndlessOrVastCastGeneratesLittle) {
  World world(describe_level("flat"));
  world.fill(DBox{{5000, 0, -1}, {5001, 9, 1}}, solid_voxel);
  const std::size_t before = world.generated()->size();
  const Sphere ball{{0, 2, 0}, 1};
  EXPECT_FALSE(cast_shape(world, ball, -east, endless));
  EXPECT_FALSE(cast_shape(world, ball, -down, endless));
  EXPECT_NEAR(cast_shape(world, ball, east, endless).value().distance, 4999, 1e-6);
  EXPECT_NEAR(cast_shape(world, DBox{{-900, 7, -900}, {900, 8, 900}}, down, endless).value().distance, 7, 1e-6);
  EXPECT_EQ(cast_shape(world, Sphere{DVec3(0), 900}, east, endless).value().distance, 0);
  EXPECT_LT(world.generated()->size(), before + 40);
  EXPECT_FALSE(cast_shape(World(describe_level("void")), ball, down, endless));
}

TEST(Overlap, ListsTheVolumesWithAVoxelCentreInTheShape) {
  std::array<int, 4> by_count{};
  for (int seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const Scatter scatter(random);
    const DVec3 centre = point_within(random, 0.6F);
    const Shape shape = shape_at(seed, centre, point_within(random, 0.6F));
    std::vector<VolumeId> expected;
    for (const Scatter::Cube& cube : scatter.cubes) {
      const DVec3 point = cube.centre();
      bool held = false;
      if (const auto* capsule = std::get_if<Capsule>(&shape)) {
        const auto distance = [&](double t) { return glm::distance(point, glm::mix(capsule->a, capsule->b, t)); };
        held = distance(lowest_at(0, 1, distance)) <= capsule->radius;
      } else {
        const DBox bounds = bounds_of(shape);
        held = seed % 3 == 0 ? bounds.contains(point) : glm::distance(point, centre) <= bounds.size().x / 2;
      }
      if (held && !std::ranges::contains(expected, cube.volume)) expected.push_back(cube.volume);
    }
    ASSERT_EQ(overlap(scatter.world, shape), expected) << seed;
    ++by_count[expected.size()];
  }
  EXPECT_GT(std::ranges::min(by_count), 5);
}

TEST(Overlap, IgnoresWaterAndEndsEarlyInAVastShape) {
  World world(describe_level("flat"));
  const DBox pool{{0, -1, 0}, {1, 0, 1}};
  world.fill(pool, world.palette().plain("water").value());
  EXPECT_TRUE(overlap(world, pool).empty());
  EXPECT_EQ(overlap(world, Sphere{DVec3(0), 500}), std::vector{terrain_id});
  EXPECT_LT(world.generated()->size(), 40U);
}

}  // namespace
}  // namespace talus::test
