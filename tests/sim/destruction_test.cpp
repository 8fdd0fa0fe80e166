#include <algorithm>
#include <set>

#include "support/rig.hpp"

namespace talus::test {
namespace {

using Cells = std::set<IVec3, CellOrder>;

// The 6-connected pieces of `cells`, one voxel at a time.
std::vector<Cells> flood_fill(Cells cells) {
  std::vector<Cells> pieces;
  while (!cells.empty()) {
    Cells& piece = pieces.emplace_back();
    for (std::vector<IVec3> open{*cells.begin()}; !open.empty();) {
      const IVec3 cell = open.back();
      open.pop_back();
      if (cells.erase(cell) == 0) continue;
      piece.insert(cell);
      for (const IVec3& step : {IVec3(1, 0, 0), IVec3(0, 1, 0), IVec3(0, 0, 1)})
        open.insert(open.end(), {cell + step, cell - step});
    }
  }
  return pieces;
}

// The world's cells under the voxels of a body that has not turned.
Cells cells_of(const World& world, const Volume& volume) {
  Cells cells;
  const IVec3 offset(glm::round(volume.pose.position / world.voxel_size()));
  volume.chunks->for_each([&](const IVec3& position, const ChunkRef& chunk) {
    chunk->filled().for_each([&](const IVec3& local) { cells.insert(offset + chunk_origin(position) + local); });
  });
  return cells;
}

Cells terrain_cells(const World& world, const IBox& box) {
  Cells cells;
  for_each_cell(chunks_of(box), [&](const IVec3& position) {
    world.chunk(terrain_id, position)->filled().for_each([&](const IVec3& local) {
      cells.insert(chunk_origin(position) + local);
    });
  });
  return cells;
}

// A connected tangle of rods that stands on y = 0 and winds through many chunks.
std::vector<DBox> tangle(Random& random, const IBox& room) {
  std::vector<DBox> rods{in_metres({{0, 0, 0}, {2, 20, 2}}, 0.1)};
  IVec3 at(0, 19, 0);
  for (int i = 0; i < 80; ++i) {
    IVec3 to = at;
    const int axis = random.below(3);
    to[axis] = std::clamp(to[axis] + random.below(61) - 30, room.min[axis] + 1, room.max[axis] - 4);
    rods.push_back(in_metres({glm::min(at, to), glm::max(at, to) + 1 + random.below(3)}, 0.1));
    at = to;
  }
  return rods;
}

Shape random_cut(Random& random) {
  const auto point = [&] { return DVec3{random.between(-3, 3), random.between(2, 5), random.between(-3, 3)}; };
  const int kind = random.below(3);
  if (kind == 0) return Sphere{point(), random.between(1, 1.9F)};
  if (kind == 1) return Capsule{point(), point(), random.between(0.5F, 1.2F)};
  DBox slab{{-7, 0.1, -7}, {7, 7, 7}};
  const int axis = random.below(3);
  slab.min[axis] = point()[axis];
  slab.max[axis] = slab.min[axis] + 0.1;
  return slab;
}

TEST(Destruction, CutsSplitAsAPlainFloodFillSays) {
  const IBox room{{-45, 0, -45}, {45, 64, 45}};
  std::size_t bodies_made = 0;
  for (int seed = 0; seed < 24; ++seed) {
    Random random(seed);
    const bool as_body = seed % 2 == 1;
    const std::vector<DBox> rods = tangle(random, room);
    Rig rig;
    Rig erased;  // The same voxels with `fill air` for each cut, which detaches nothing.
    for (const DBox& rod : rods) {
      erased.fill(rod);
      if (!as_body) rig.fill(rod, random.below(2) == 0 ? "brick" : "wood");
    }
    if (as_body) rig.add({rods});
    const World& world = rig.simulation.world();
    for (int cut = 0; cut < 3; ++cut) {
      const Shape shape = random_cut(random);
      const Destruction result = rig.carve(shape);
      ASSERT_EQ(result.removed, erased.fill(shape, "air")) << seed;

      std::vector<Cells> expected;
      Cells standing;
      std::int64_t dust = 0;
      for (const Cells& piece : flood_fill(terrain_cells(erased.simulation.world(), room))) {
        if (!as_body && piece.begin()->y == 0) {
          standing.insert(piece.begin(), piece.end());
        } else if (piece.size() >= 4) {
          expected.push_back(piece);
        } else {
          dust += std::ssize(piece);
          for (const IVec3& cell : piece) erased.fill(in_metres({cell, cell + 1}, 0.1), "air");
        }
      }
      std::vector<Cells> actual;
      for (const auto& [id, volume] : world.volumes()) actual.push_back(cells_of(world, volume));
      ASSERT_TRUE(std::ranges::is_permutation(actual, expected)) << seed;
      ASSERT_TRUE(terrain_cells(world, room) == standing) << seed;
      ASSERT_EQ(result.dust, dust) << seed;
      std::int64_t detached = 0;
      for (const VolumeId id : result.bodies) detached += rig.body(id).voxels;
      ASSERT_EQ(result.detached, detached) << seed;
      bodies_made += result.bodies.size();
    }
  }
  EXPECT_GT(bodies_made, 100U);
}

TEST(Destruction, OnlyWhatTheCutTouchesComesLoose) {
  Rig rig;
  rig.fill(DBox{{0, 0, 0}, {0.3, 2, 0.3}});
  rig.fill(DBox{{0.5, 1, 0}, {1, 1.5, 0.5}});  // Floating, in the same chunk.
  const Destruction result = rig.carve(DBox{{0, 1, 0}, {0.3, 1.1, 0.3}});
  EXPECT_EQ(result.detached, 81);
  EXPECT_EQ(rig.terrain_voxels(DBox{{0.5, 1, 0}, {1, 1.5, 0.5}}), 125);
}

TEST(Destruction, APieceFallsUpToEightMillionVoxelsAndStaysAboveThat) {
  for (const bool one_more : {false, true}) {
    Rig rig;
    rig.fill(DBox{{0, 1, 0}, {20, 21, 20}});
    rig.fill(DBox{{1, 0, 1}, {1.1, 1, 1.1}});
    if (one_more) rig.fill(DBox{{0, 21, 0}, {0.1, 21.1, 0.1}});
    EXPECT_EQ(rig.carve(DBox{{0, 0.5, 0}, {2, 1, 2}}).detached, one_more ? 0 : 8'000'000);
  }
}

TEST(Destruction, AnUndercutBlockOfBedrockFalls) {
  Rig rig;
  // The block holds whole chunks that are proved solid, above chunks that were dug away.
  const DBox block{{-5, -10, -5}, {5, 0, 5}};
  rig.carve(DBox{{-6, -11, -6}, {6, -10, 6}});
  for (const DBox& trench :
       {DBox{{-6, -11, -6}, {-5, 0, 6}}, DBox{{5, -11, -6}, {6, 0, 6}}, DBox{{-6, -11, -6}, {6, 0, -5}}}) {
    EXPECT_EQ(rig.carve(trench).detached, 0);
  }
  const Destruction result = rig.carve(DBox{{-6, -11, 5}, {6, 0, 6}});
  EXPECT_EQ(result.detached, 1'000'000);
  EXPECT_EQ(rig.terrain_voxels(block), 0);
  EXPECT_TRUE(rig.settle(200));
  EXPECT_NEAR(rig.body(result.bodies.at(0)).position.y, -6, 0.01);
}

TEST(Destruction, TheFloorOfABoundedWorldAnchors) {
  WorldDescription description = describe_level("void");
  description.extent = DVec3(8);
  Rig rig(description);
  EXPECT_EQ(rig.fill(DBox{{0, -1, 0}, {0.5, 3, 0.5}}), 750);
  EXPECT_EQ(rig.carve(DBox{{0, 1, 0}, {1, 2, 1}}).detached, 250);
  EXPECT_EQ(rig.terrain_voxels(DBox{DVec3(-4), DVec3(4)}), 250);
}

TEST(Destruction, ACutDumbbellMatchesANewBodyAndDoesNotJump) {
  const DBox left{{-2, -0.4, -0.4}, {-1.2, 0.4, 0.4}};
  const Pose pose{{3, 40, 5}, turned(0.9F, {1, 2, 3})};
  const Vec3 spin(0.5F, 1, -2);
  Rig rig(describe_level("void"));
  const VolumeId id = rig.add(
      {{left, {{-1.2, -0.1, -0.1}, {1.4, 0.1, 0.1}}, {{1.4, -0.3, -0.3}, {2, 0.3, 0.3}}}, air, pose, {1, 2, 3}, spin});
  const BodyState whole = rig.body(id);
  const Destruction result = rig.carve(Sphere{pose.to_world(DVec3(0)), 0.2});
  ASSERT_EQ(result.bodies.size(), 1U);

  Rig fresh(describe_level("void"));
  const BodyState expected = fresh.body(fresh.add({{left, {{-1.2, -0.1, -0.1}, {-0.2, 0.1, 0.1}}}, air, pose}));
  const BodyState kept = rig.body(id);
  EXPECT_EQ(kept.voxels, expected.voxels);
  EXPECT_NEAR(kept.mass, expected.mass, 1e-9);
  EXPECT_LT(glm::distance(kept.position, expected.position), 1e-6);
  for (int column = 0; column < 3; ++column)
    EXPECT_LT(glm::distance(kept.inertia[column], expected.inertia[column]), 1e-6);
  for (const BodyState& piece : rig.simulation.physics().bodies()) {
    EXPECT_LT(glm::distance(piece.velocity, whole.velocity + glm::cross(spin, Vec3(piece.position - whole.position))),
              1e-4F);
    EXPECT_EQ(piece.spin, spin);
  }
}

TEST(Destruction, MassAndInertiaAreThoseOfTheMaterials) {
  Rig rig;
  rig.fill(DBox{{0, 0, 0}, {1, 2, 2}}, "stone");
  rig.fill(DBox{{0, 2, 0}, {1, 5, 2}}, "wood");
  const BodyState body = rig.body(rig.carve(DBox{{0, 0, 0}, {1, 1, 2}}).bodies.at(0));
  const double stone = 2 * 2600;
  const double wood = 6 * 700;
  const double height = (stone * 1.5 + wood * 3.5) / (stone + wood);
  EXPECT_NEAR(body.mass, stone + wood, 1e-6);
  EXPECT_LT(glm::distance(body.position, {0.5, height, 1}), 1e-9);
  EXPECT_NEAR(body.inertia[1][1], (stone + wood) * (1 + 4) / 12, 1e-6);
  EXPECT_NEAR(body.inertia[0][0],
              stone * ((1 + 4) / 12.0 + (height - 1.5) * (height - 1.5)) +
                  wood * ((9 + 4) / 12.0 + (height - 3.5) * (height - 3.5)),
              1e-6);
}

TEST(Destruction, FluidsAreNotCarvedAndHoldNothingUp) {
  Rig rig;
  rig.fill(DBox{{0, 0, 0}, {1, 1, 1}}, "water");
  rig.fill(DBox{{0, 1, 0}, {1, 2, 1}}, "wood");
  const Destruction result = rig.carve(DBox{{0, 0.5, 0}, {0.5, 2, 1}});
  EXPECT_EQ(result.removed, 500);
  EXPECT_EQ(result.detached, 500);
  EXPECT_EQ(rig.terrain_voxels(DBox{{0, 0, 0}, {1, 1, 1}}), 1000);
}

TEST(Destruction, ABlastRespectsStrengthAndAccountsForEveryVoxel) {
  const DBox around{DVec3(-6), DVec3(6)};
  std::int64_t removed_before = 0;
  for (const auto& [material, strength] : {std::pair("metal", 15.0), {"brick", 6.0}, {"glass", 0.5}}) {
    Rig rig;
    rig.fill(around, material);
    const Destruction result = rig.simulation.blast({.at = {0.3, 0.2, 0.1}, .radius = 2}).value();
    const double reach = 2 * (1 - strength / 40);
    EXPECT_NEAR(static_cast<double>(result.removed) / (4.18879e3 * reach * reach * reach), 1, 0.12) << material;
    EXPECT_EQ(rig.terrain_voxels(around), 120 * 120 * 120 - result.removed - result.detached - result.dust);
    EXPECT_GT(rig.terrain_voxels(Sphere{{0.3, 0.2, 0.1}, reach}), 50) << "the edge is ragged";
    EXPECT_GT(result.bodies.size(), 10U) << "chips";
    EXPECT_GT(result.removed, std::exchange(removed_before, result.removed));
  }
  Rig rig;
  EXPECT_EQ(rig.simulation.blast({.radius = 2, .power = 8}).value().removed, 0);
}

TEST(Destruction, ABlastPushesAndACarveDoesNot) {
  Rig rig;
  const VolumeId crate = rig.add({.boxes = {cube(0.6)}, .pose = {{2.2, 0.3, 0}}}, "wood");
  ASSERT_TRUE(rig.settle(60));
  const Destruction cut = rig.simulation.cut_beam({{-100, 0.3, 0}, {100, 0.3, 0}, 0.1}).value();
  EXPECT_EQ(cut.removed, 24);
  EXPECT_EQ(rig.body(crate).velocity, Vec3(0));
  ASSERT_TRUE(rig.simulation.blast({.at = {0, 0.3, 0}, .radius = 1.5}));
  EXPECT_GT(rig.body(crate).velocity.x, 1);
  EXPECT_TRUE(rig.settle(600));
}

TEST(Destruction, DigTakesOneVoxelOfTerrainOrBody) {
  Rig rig;
  const VolumeId id = rig.add({.boxes = {cube(0.6)}, .pose = {{0, 2, 0}, turned(1, {1, 1, 1})}});
  for (const double x : {0.0, 3.0}) {
    const RayHit hit = rig.simulation.raycast({x, 5, 0}, {0, -1, 0}, 10).value();
    EXPECT_EQ(hit.volume, x == 0 ? id : terrain_id);
    EXPECT_EQ(rig.simulation.dig(hit).removed, 1);
  }
  EXPECT_EQ(rig.body(id).voxels, 215);
  EXPECT_EQ(rig.simulation.world().voxel({30, -1, 0}), air);
}

}  // namespace
}  // namespace talus::test
