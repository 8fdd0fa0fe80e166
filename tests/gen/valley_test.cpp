#include <algorithm>
#include <numeric>
#include <set>
#include <unordered_set>

#include "support.hpp"
#include "talus/core/jobs.hpp"
#include "talus/core/simd.hpp"
#include "talus/world/detail/components.hpp"

namespace talus {
namespace {

constexpr DBox hamlet{{-35, -4, -58}, {32, 22, 3}};

// Counts the voxels in pieces that reach neither the floor nor a side of `chunks`. Its top must be air.
int floating_voxels(OpenLevel& level, const IBox& chunks) {
  std::unordered_map<IVec3, int, CellHash> first_piece;
  std::vector<int> sizes{0};  // Piece 0 stands for all that is outside.
  for_each_cell(chunks, [&](const IVec3& position) {
    first_piece[position] = static_cast<int>(sizes.size());
    const ChunkComponents& pieces = level.chunk(position).components();
    for (int piece = 0; piece < pieces.count(); ++piece) sizes.push_back(pieces.size(piece));
  });
  std::vector<int> parent(sizes.size());
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](int piece) {
    while (parent[piece] != piece) piece = parent[piece] = parent[parent[piece]];
    return piece;
  };
  const auto id = [&](const IVec3& position, int piece) {
    return chunks.contains(position) ? first_piece[position] + piece : 0;
  };
  for_each_cell({chunks.min - 1, chunks.max}, [&](const IVec3& position) {
    for (int axis = 0; axis < 3; ++axis) {
      IVec3 next = position;
      ++next[axis];
      if (!chunks.contains(position) && !chunks.contains(next)) continue;
      for (const auto& [here, there] :
           level.chunk(position).components().links_to(level.chunk(next).components(), axis)) {
        const int joined = root(id(position, here));
        parent[joined] = root(id(next, there));
      }
    }
  });
  int floating = 0;
  for (const auto& [position, first] : first_piece) {
    const ChunkComponents& pieces = level.chunk(position).components();
    for (int piece = 0; piece < pieces.count(); ++piece) {
      if (root(first + piece) == root(0)) continue;
      const IVec3 corner = chunk_origin(position);
      if (floating == 0)
        ADD_FAILURE() << "a piece floats in the chunk at " << corner.x << ' ' << corner.y << ' ' << corner.z;
      floating += pieces.size(piece);
    }
  }
  return floating;
}

// The chunks under `area` that are not proved solid or empty.
IBox surface_chunks(const OpenLevel& level, const DBox& area) {
  IBox voxels = voxels_touching(area, level.voxel_size);
  IBox columns = chunks_of(voxels);
  columns.max.y = columns.min.y + 1;
  voxels.min.y = HeightBounds::endless;
  voxels.max.y = -HeightBounds::endless;
  for_each_cell(columns, [&](const IVec3& column) {
    const HeightBounds bounds = level.generator->column({column.x, column.z}, level.lod);
    voxels.min.y = std::min(voxels.min.y, bounds.solid_below - 1);
    voxels.max.y = std::max(voxels.max.y, bounds.air_from + 1);
  });
  return chunks_of(voxels);
}

void expect_all_connected(double voxel_size, std::uint64_t seed, const DBox& area) {
  OpenLevel level("valley", voxel_size, seed);
  EXPECT_EQ(floating_voxels(level, surface_chunks(level, area)), 0) << "seed " << seed << " at " << voxel_size << " m";
}

TEST(Valley, EverythingIsConnectedToTheGround) {
  for (const double size : {0.1, 0.25, 0.5, 2.0}) expect_all_connected(size, 0, hamlet);
  expect_all_connected(0.1, 1, hamlet.moved({900'000, 0, -900'000}));
  for (int seed = 0; seed < 4; ++seed) expect_all_connected(1, seed, hamlet.grown(200));
}

TEST(SlowValley, EverythingIsConnectedForManySeeds) {
  for (const double size : {0.05, 0.125, 0.15, 0.2, 0.3, 0.4, 0.75, 1.2, 1.5}) expect_all_connected(size, 0, hamlet);
  for (int seed = 1; seed < 6; ++seed) {
    expect_all_connected(0.1, seed, hamlet.grown(10).moved({seed % 3 * 70, 0, 0}));
    expect_all_connected(0.5, seed, hamlet.grown(150));
    expect_all_connected(2, seed, hamlet.grown(300));
  }
}

// The valley with a last node that adds no voxel, but stops the generator from skipping what it takes for air.
std::string valley_without_bounds() {
  std::string text = read_file(TALUS_SOURCE_DIR "/assets/levels/valley.json", 1 << 20).value();
  return text.insert(
      text.find(R"({"kind": "population")"),
      R"({"kind": "fbm3", "in": {"sdf": "bed"}, "scale": 1, "octaves": 1, "threshold": 0.25, "width": 1e4},)");
}

TEST(Valley, HeightBoundsAreTrueAndTight) {
  const ScratchFolder folder;
  const std::string unbounded = folder.write("unbounded.json", valley_without_bounds());
  Random random(2);
  int columns = 0;
  int spare_chunks = 0;
  for (const auto& [size, lod] : {std::pair(0.1, 0), {0.1, 1}, {0.1, 3}, {0.1, 5}, {1.0, 0}, {1.0, 6}}) {
    const std::uint64_t seed = random.bits();
    const OpenLevel level("valley", size, seed, lod);
    OpenLevel truth(unbounded, size, seed, lod);
    ASSERT_EQ(truth.generator->column({0, 0}, lod).air_from, HeightBounds::endless);
    for (int trial = 0; trial < 120; ++trial, ++columns) {
      const float range = trial % 2 == 0 ? 45 : 900'000;
      const IVec3 at =
          chunk_of(voxel_at({random.between(-range, range), 0, random.between(-range, range)}, level.voxel_size));
      const HeightBounds claimed = level.generator->column({at.x, at.z}, lod);
      HeightBounds found{HeightBounds::endless, -HeightBounds::endless};
      for (int y = (claimed.solid_below >> chunk_shift) - 2; y <= (claimed.air_from >> chunk_shift) + 1; ++y) {
        const Chunk& chunk = truth.chunk({at.x, y, at.z});
        const IBox gaps = Mask(Mask::all()).remove(chunk.solid()).bounds();
        if (!gaps.empty()) found.solid_below = std::min(found.solid_below, y * chunk_edge + gaps.min.y);
        if (!chunk.empty()) found.air_from = y * chunk_edge + chunk.filled().bounds().max.y;
      }
      ASSERT_LE(claimed.solid_below, found.solid_below);
      ASSERT_GE(claimed.air_from, found.air_from);
      spare_chunks += ((claimed.air_from - 1) >> chunk_shift) - ((found.air_from - 1) >> chunk_shift) +
                      (found.solid_below >> chunk_shift) - (claimed.solid_below >> chunk_shift);
      if (lod > 0) continue;
      EXPECT_LE(level.generator->everywhere().solid_below, found.solid_below);
      EXPECT_GE(level.generator->everywhere().air_from, found.air_from);
    }
  }
  EXPECT_LT(spare_chunks, columns / 10);
}

// A strip from the start past the tower and the inn into the hills, at two detail levels.
std::vector<std::pair<IVec3, int>> sample_chunks() {
  std::vector<std::pair<IVec3, int>> chunks;
  for_each_cell({{0, -1, -24}, {6, 4, 0}}, [&](const IVec3& chunk) { chunks.emplace_back(chunk, 0); });
  for_each_cell({{-6, -1, -6}, {6, 2, 6}}, [&](const IVec3& chunk) { chunks.emplace_back(chunk, 3); });
  return chunks;
}

std::uint64_t digest_in_shuffled_order(int threads, std::uint64_t shuffle) {
  const OpenLevel level("valley", 0.1, 7);
  const auto chunks = sample_chunks();
  std::vector<std::size_t> order(chunks.size());
  std::iota(order.begin(), order.end(), 0);
  if (shuffle != 0) std::ranges::sort(order, {}, [&](std::size_t i) { return mix_bits(i + (shuffle << 32)); });
  std::vector<std::uint64_t> digests(chunks.size());
  JobSystem(threads).parallel_for(order.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (const std::size_t i : std::span(order).subspan(begin, end - begin)) {
      digests[i] = digest_of(*level.generator->generate(chunks[i].first, chunks[i].second), level.palette);
    }
  });
  Hasher all;
  for (const std::uint64_t digest : digests) all(digest);
  return all.digest();
}

TEST(Valley, IsTheSameInAnyOrderOnAnyNumberOfThreads) {
  const std::uint64_t in_order = digest_in_shuffled_order(1, 0);
  EXPECT_EQ(digest_in_shuffled_order(1, 1), in_order);
  EXPECT_EQ(digest_in_shuffled_order(8, 2), in_order);
}

// Saves hold the level and edits, so if these voxels change while valley.json does not, raise `generator_version`.
TEST(Valley, HasItsRecordedVoxelsOnEverySimdTarget) {
  for (const std::string& target : simd_targets()) {
    ASSERT_TRUE(use_simd_target(target));
    EXPECT_EQ(digest_in_shuffled_order(1, 0), 0xc0631eaf8a4c1dedU) << target;
  }
  ASSERT_TRUE(use_simd_target(""));
}

// The top of the soil or rock at a point, in metres.
double ground_height(OpenLevel& level, const DVec2& at) {
  const IVec3 cell = voxel_at({at.x, 0, at.y}, level.voxel_size);
  int y = level.top(cell.x, cell.z);
  const std::set<std::string> ground{"grass", "dirt", "stone", "gravel"};
  while (!ground.contains(level.palette.material(level.voxel({cell.x, y - 1, cell.z})).name)) --y;
  return y * level.voxel_size;
}

TEST(Valley, HasTheSameLandAndTreesAtEveryVoxelSizeAndDetailLevel) {
  OpenLevel fine("valley", 0.1, 4);
  OpenLevel other_seed("valley", 1, 5);
  for (OpenLevel coarse : {OpenLevel("valley", 1, 4), OpenLevel("valley", 0.1, 4, 2), OpenLevel("valley", 0.1, 4, 4)}) {
    Random random(8);
    constexpr int points = 300;
    int same_height = 0;
    int same_with_other_seed = 0;
    int same_top = 0;
    int wooded = 0;
    for (int i = 0; i < points; ++i) {
      const IVec3 cell = voxel_at({random.between(-500, 500), 0, random.between(-500, 500)}, coarse.voxel_size);
      const DVec2 at = (DVec2(cell.x, cell.z) + 0.5) * coarse.voxel_size;
      const double height = ground_height(fine, at);
      same_height += std::abs(ground_height(coarse, at) - height) <= coarse.voxel_size / 2 + 0.2 ? 1 : 0;
      same_with_other_seed += std::abs(ground_height(other_seed, at) - height) < 1 ? 1 : 0;
      const auto top_material = [&](OpenLevel& level) {
        const IVec3 column = voxel_at({at.x, 0, at.y}, level.voxel_size);
        return level.palette.material(level.voxel({column.x, level.top(column.x, column.z) - 1, column.z})).name;
      };
      same_top += top_material(coarse) == top_material(fine) ? 1 : 0;
      wooded += top_material(coarse) == "leaves" && top_material(fine) == "leaves" ? 1 : 0;
    }
    // Boulders and the feet of trees account for the rest.
    EXPECT_GT(same_height, points * 0.96) << coarse.voxel_size;
    EXPECT_GT(same_top, points * 0.85) << coarse.voxel_size;
    EXPECT_GT(wooded, points * 0.05) << coarse.voxel_size;
    EXPECT_LT(same_with_other_seed, points * 0.3);
  }
}

TEST(Valley, RoofsAndWallsSurviveAtEveryDetailLevel) {
  for (int lod = 0; lod <= 5; ++lod) {
    OpenLevel level("valley", 0.1, 0, lod);
    const IBox inn = voxels_touching({{8.5, 0, -34.5}, {15, 0, -29.5}}, level.voxel_size);
    for_each_cell(inn, [&](const IVec3& cell) {
      ASSERT_GT(level.top(cell.x, cell.z) * level.voxel_size, 5.5) << "a hole in the roof at level " << lod;
    });
    const IBox back_wall = voxels_touching({{7.5, 0.5, -36}, {13, 2.5, -35.7}}, level.voxel_size);
    for (int x = back_wall.min.x; x < back_wall.max.x; ++x) {
      const int y = back_wall.max.y - 1;
      EXPECT_GT(level.count({{x, y, back_wall.min.z - 1}, {x + 1, y + 1, back_wall.max.z + 1}}), 0) << lod;
    }
  }
}

TEST(Valley, TheTowerStandsOnlyOnItsFourLegsOnOpenLevelGround) {
  for (const auto& [size, seed, leg_voxels] : {std::tuple(0.1, 0, 9), {0.1, 11, 9}, {1.0, 0, 1}, {1.0, 12, 1}}) {
    OpenLevel level("valley", size, seed);
    const auto cells = [&](const DBox& box) {
      return IBox{voxel_at(box.min + 0.01, size), voxel_at(box.max + 0.01, size)};
    };
    const IBox ground = cells({{-4, -1, -20}, {8, 0, 0}});
    EXPECT_EQ(level.count(ground), ground.size().x * ground.size().y * ground.size().z);
    EXPECT_EQ(level.count(cells({{-4, 0, -8}, {4, 14, 2}})), 0) << "something is between the start and the tower";
    const IBox open = cells({{-4, 0, -20}, {8, 2, -8}});
    EXPECT_EQ(level.count(open), 4 * leg_voxels * open.size().y);
    const IBox whole = cells({{-1, 0, -17}, {5, 11, -11}});
    EXPECT_EQ(level.count(whole), level.count(cells({{-4, 0, -20}, {8, 14, -8}}))) << "something is near the tower";
    EXPECT_GT(level.count(cells({{-1, 8, -17}, {5, 11, -11}})), 0);
  }
}

// Where the feet of a box of 0.6 x 1.8 m can get to from the start, climbing and dropping at most 0.5 m a step.
class Walk {
 public:
  explicit Walk(OpenLevel& level) : level_(level) {
    std::vector<IVec3> open{{0, 0, 0}};
    while (!open.empty()) {
      const IVec3 feet = open.back();
      open.pop_back();
      for (const IVec3 stride : {IVec3(2, 0, 0), IVec3(-2, 0, 0), IVec3(0, 0, 2), IVec3(0, 0, -2)}) {
        for (IVec3 next = feet + stride - IVec3(0, 5, 0); next.y <= feet.y + 5; ++next.y) {
          if (!hamlet.contains(DVec3(next) * 0.1) || next.y <= lowest || next.y > lowest + 64 - height) continue;
          const int upper = std::max(feet.y, next.y);
          const bool stands = fits(next, next.y) && !fits(next, next.y - 1);
          if (stands && fits(feet, upper) && fits(next, upper) && reached_.insert(next).second) open.push_back(next);
        }
      }
    }
  }

  bool reaches(const DVec3& feet) const { return reached_.contains(IVec3(glm::round(feet * 10.0))); }

 private:
  static constexpr int lowest = -8;
  static constexpr int height = 18;

  bool fits(const IVec3& at, int y) { return ((footprint(at) >> (y - lowest)) & ((1U << height) - 1)) == 0; }

  // Bit i says that something is under the box at height `lowest` + i.
  std::uint64_t footprint(const IVec3& at) {
    const auto [known, is_new] = footprints_.try_emplace({at.x, 0, at.z}, 0);
    if (is_new)
      for_each_cell({{-1, 0, -1}, {2, 1, 2}}, [&](const IVec3& step) { known->second |= square(at + step * 2); });
    return known->second;
  }

  // The same for the 2 x 2 columns around a point.
  std::uint64_t square(const IVec3& at) {
    const auto [known, is_new] = squares_.try_emplace({at.x, 0, at.z}, 0);
    if (!is_new) return known->second;
    for_each_cell({{at.x - 1, lowest, at.z - 1}, {at.x + 1, lowest + 64, at.z + 1}}, [&](const IVec3& cell) {
      known->second |= std::uint64_t{level_.voxel(cell) != air} << (cell.y - lowest);
    });
    return known->second;
  }

  OpenLevel& level_;
  std::unordered_map<IVec3, std::uint64_t, CellHash> squares_;
  std::unordered_map<IVec3, std::uint64_t, CellHash> footprints_;
  std::unordered_set<IVec3, CellHash> reached_;
};

const std::vector<std::pair<std::string, DVec3>>& rooms() {
  static const std::vector<std::pair<std::string, DVec3>> rooms{
      {"the inn's hall", {12, 0.3, -32}},        {"its kitchen", {15, 0.3, -30}}, {"the ochre cottage", {19, 0.3, -18}},
      {"the thatched cottage", {-21, 0.3, -27}}, {"the barn", {-20, 0.2, -39}},   {"the chapel", {-3, 1.3, -43}}};
  return rooms;
}

TEST(Valley, EveryRoomCanBeWalkedTo) {
  OpenLevel level("valley", 0.1, 3);
  const Walk walk(level);
  for (const auto& [name, feet] : rooms()) EXPECT_TRUE(walk.reaches(feet)) << name;
  EXPECT_TRUE(walk.reaches({15, 3, -30})) << "the inn's upper bedroom";
  EXPECT_TRUE(walk.reaches({-24.4, 0.3, -26})) << "a cottage's bedroom";
  EXPECT_TRUE(walk.reaches({-12, 1, -19})) << "the crown of the bridge";
}

TEST(Valley, AtOneMetreTheBuildingsStillHaveRoomsRoofsAndDoors) {
  OpenLevel level("valley", 1);
  // Standing places on the level, reached by steps of one voxel.
  const auto fits = [&](const IVec3& feet) { return level.count({feet, feet + IVec3(1, 2, 1)}) == 0; };
  std::set<IVec3, CellOrder> reached;
  for (std::vector<IVec3> open{{0, 0, 0}}; !open.empty();) {
    const IVec3 feet = open.back();
    open.pop_back();
    for_each_cell({feet - 1, feet + 2}, [&](const IVec3& next) {
      const bool beside = std::abs(next.x - feet.x) + std::abs(next.z - feet.z) == 1;
      if (!beside || !hamlet.contains(next) || !fits(next) || fits(next - IVec3(0, 1, 0))) return;
      if (reached.insert(next).second) open.push_back(next);
    });
  }
  for (const auto& [name, feet] : rooms()) {
    const IVec3 cell = voxel_at(feet, 1);
    EXPECT_TRUE(reached.contains(cell)) << name;
    EXPECT_GT(level.top(cell.x, cell.z), cell.y + 4) << name;
  }
}

TEST(Valley, BuildingsSitOnTheSameGroundForEverySeed) {
  for (int seed = 0; seed < 12; ++seed) {
    OpenLevel level("valley", 0.1, mix_bits(seed));
    // Just outside the corners of the inn, the cottages, the barn and the chapel.
    for (const DVec3 corner : {DVec3(6.8, 0, -36.2),
                               {17.2, 0, -36.2},
                               {17.2, 0, -28},
                               {22.2, 0, -23.2},
                               {22.2, 0, -14.8},
                               {-26.2, 0, -23.8},
                               {-26.2, 0, -30.2},
                               {-24.2, 0, -44.2},
                               {-15.8, 0, -36},
                               {0.2, 1, -48.2},
                               {-6.2, 1, -48.2},
                               {-0.8, 1, -35.8}}) {
      EXPECT_NEAR(ground_height(level, {corner.x, corner.z}), corner.y, 0.11)
          << seed << ": " << corner.x << ' ' << corner.z;
    }
  }
}

}  // namespace
}  // namespace talus
