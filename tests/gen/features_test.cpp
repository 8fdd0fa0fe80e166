#include <algorithm>
#include <deque>
#include <set>
#include <unordered_set>

#include "support.hpp"
#include "talus/core/jobs.hpp"
#include "talus/gen/detail/scenery.hpp"
#include "talus/gen/planning.hpp"
#include "talus/gen/prop_stream.hpp"

namespace talus::gen {
namespace {

std::vector<Marker> markers_of(const OpenLevel& level, std::string_view kind, double radius) {
  std::vector<Marker> markers = level.generator->markers(DVec3(0), radius);
  std::erase_if(markers, [&](const Marker& marker) { return marker.kind != kind; });
  return markers;
}

// Of the chunks around the nearest marker of a kind, made in a shuffled order by a level that has planned nothing.
std::uint64_t digest_around(const std::string& name, std::string_view kind, int threads, std::uint64_t shuffle) {
  const DVec3 centre = markers_of(OpenLevel(name, 0.5), kind, 1500).at(0).at;
  const OpenLevel level(name, 0.5);
  std::vector<IVec3> chunks;
  for_each_cell(chunks_of(voxels_touching(DBox{centre, centre}.grown(40), 0.5)),
                [&](const IVec3& chunk) { chunks.push_back(chunk); });
  Random random(shuffle);
  for (int i = static_cast<int>(chunks.size()) - 1; i > 0; --i) std::swap(chunks[i], chunks[random.below(i + 1)]);
  std::atomic<std::uint64_t> sum = 0;
  JobSystem(threads).parallel_for(chunks.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i)
      sum += hash_cell(digest_of(*level.generator->generate(chunks[i], 0), level.palette), chunks[i]);
  });
  EXPECT_EQ(level.generator->planner().reads_missed(), 0);
  return sum;
}

TEST(PlannedLevels, AreTheSameInAnyOrderOnAnyNumberOfThreads) {
  for (const auto& [name, kind] : {std::pair("continent", "ruin"), {"arcology", "pocket"}}) {
    const std::uint64_t first = digest_around(name, kind, 1, 1);
    EXPECT_EQ(digest_around(name, kind, 1, 2), first) << name;
    EXPECT_EQ(digest_around(name, kind, 8, 3), first) << name;
  }
}

// One box of 12 × 4 × 12 m, near the middle of each cell of 64 m.
std::string boxes_with(std::string_view emit_fields) {
  return level_with(
      format_text(R"("nodes": [{{"kind": "scatter", "name": "sites", "chance": 1, "cell_m": 64, "margin_m": 99}},
    {{"kind": "structure", "name": "box", "size": [1, 1], "variants": [{{"parts": [
      {{"arrange": {{"type": "single"}}, "shape": {{"type": "boxy", "half": [[6, 6], [2, 2], [6, 6]]}}}}]}}]}},
    {{"kind": "emit", "in": {{"source": "sites", "structure": "box"}}, "pad_m": 0, "emit": {{"type": "site_structure"}}, {}}}])",
                  emit_fields));
}

TEST(Structures, AreWholeWhicheverOfTheirFourChunksComesFirst) {
  // The emit's cells meet at (32, 32) too, and so the box spills over from the one that holds its site.
  for (const char* fields :
       {R"("cell_m": 32)", R"("cell_m": 8, "keep_m": 1000)", R"("cell_m": 256, "max_chunk_edge_m": 1)"}) {
    std::array<int, 4> order{0, 1, 2, 3};
    do {
      OpenLevel level = open_text(boxes_with(fields), 1);
      int voxels = 0;
      for (const int corner : order) {
        const int here = level.chunk({corner % 2, 0, corner / 2}).filled().count();
        EXPECT_GT(here, 0);
        voxels += here;
      }
      EXPECT_EQ(voxels, 12 * 4 * 12);
    } while (std::ranges::next_permutation(order).found);
  }
}

TEST(Continent, RiversNeverRunUphillAndHoldWater) {
  for (const std::uint64_t seed : {0, 1}) {
    OpenLevel level("continent", 0.5, seed);
    int pieces = 0;
    int wet = 0;
    for (const Ribbon& ribbon : level.generator->ribbons(DBox().grown(1200), 0)) {
      if (!ribbon.river) continue;
      ASSERT_LE(ribbon.to.y, ribbon.from.y);
      if (++pieces % 8 == 0 && level.material_at(ribbon.from - DVec3(0, 0.9, 0)) == "water") ++wet;
    }
    EXPECT_GT(pieces, 100);
    EXPECT_GE(10 * wet, 9 * (pieces / 8)) << "where one river cuts below another, the upper one has lost its bed";
  }
}

TEST(Continent, RoadsRunUnbrokenFromRuinToRuinAndArePainted) {
  OpenLevel level("continent", 0.5);
  std::vector<Ribbon> roads = level.generator->ribbons(DBox().grown(1800), 0);
  std::erase_if(roads, [](const Ribbon& ribbon) { return ribbon.river; });
  const std::vector<Marker> ruins = markers_of(level, "ruin", 3000);
  const auto is_ruin = [&](const DVec3& point) { return std::ranges::contains(ruins, point, &Marker::at); };
  int followed = 0;
  for (const Marker& ruin : markers_of(level, "ruin", 700)) {
    const auto is_neighbour = [&](const Marker& other) {
      return other.at != ruin.at && glm::length((other.at - ruin.at) * DVec3(1, 0, 1)) < 700;
    };
    if (std::ranges::none_of(ruins, is_neighbour)) continue;
    const bool leaves = std::ranges::contains(roads, ruin.at, &Ribbon::from);
    const auto near_end = leaves ? &Ribbon::from : &Ribbon::to;
    DVec3 at = ruin.at;
    do {
      const auto piece = std::ranges::find(roads, at, near_end);
      ASSERT_NE(piece, roads.end()) << "a road breaks off at " << at.x << ' ' << at.z;
      at = leaves ? piece->to : piece->from;
      EXPECT_FALSE(level.generator->is_clear({at.x, at.z}));
    } while (!is_ruin(at));
    ++followed;
  }
  EXPECT_GE(followed, 3);
  const DVec3 middle = roads[roads.size() / 2].from;
  const IVec3 cell = voxel_at(middle, 0.5);
  EXPECT_EQ(level.palette[level.voxel({cell.x, level.top(cell.x, cell.z) - 1, cell.z})].look.recipe, 9);
}

// The places that a player, 0.75 m wide and 2 m tall, reaches from `start` by steps of up to 0.5 m. Voxels are 0.25 m.
std::unordered_set<IVec3, CellHash> walk_from(OpenLevel& level, const IVec3& start, const IBox& area) {
  const auto fits = [&](const IVec3& feet) { return level.count({feet - IVec3(1, 0, 1), feet + IVec3(2, 8, 2)}) == 0; };
  std::unordered_set<IVec3, CellHash> reached;
  std::deque<IVec3> open{start};
  for (; !open.empty(); open.pop_front()) {
    for (const IVec3 way : {IVec3(1, 0, 0), {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}) {
      for (int rise = -2; rise <= 2; ++rise) {
        const IVec3 next = open.front() + way + IVec3(0, rise, 0);
        if (!area.contains(next) || reached.contains(next)) break;
        if (!fits(next)) continue;
        // Only below the ground, or near the entrance: the countryside is of no interest.
        const bool is_inside = glm::length(DVec3(next - start)) < 24 ||
                               next.y * 0.25 < level.generator->ground(DVec2(next.x, next.z) * 0.25) - 0.5;
        if (is_inside && !fits(next - IVec3(0, 1, 0)) && reached.insert(next).second) open.push_back(next);
        break;
      }
    }
  }
  return reached;
}

TEST(Continent, ADungeonCanBeWalkedFromItsEntranceToEveryRoom) {
  OpenLevel level("continent", 0.25);
  const std::vector<Marker> dungeons = markers_of(level, "dungeon", 2500);
  ASSERT_GE(dungeons.size(), 5);
  for (const Marker& dungeon : std::span(dungeons).first(5)) {
    const DBox area = DBox{dungeon.at, dungeon.at}.grown(62);
    IVec3 entrance = voxel_at(dungeon.at + DVec3(0, 2, 0), 0.25);
    while (level.count({entrance - 1, entrance + IVec3(2, 0, 2)}) == 0) --entrance.y;
    const auto reached = walk_from(level, entrance, voxels_touching(area, 0.25));
    int rooms = 0;
    for (const Op& op : level.generator->ops(area, 0.25, false)) {
      if (op.mode != OpMode::cut || op.shape != OpShape::box || op.half.x < 3 || op.half.z < 3) continue;
      ++rooms;
      EXPECT_TRUE(std::ranges::any_of(
          reached, [&](const IVec3& feet) { return op.distance((DVec3(feet) + 0.5) * 0.25 + DVec3(0, 1, 0)) < -0.9; }))
          << "room " << rooms << " of the dungeon at " << dungeon.at.x << ' ' << dungeon.at.z;
    }
    EXPECT_GE(rooms, 3);
  }
}

TEST(Populations, EveryClassHasALookAndSolidOnesAreVoxels) {
  std::string nodes =
      R"({"kind": "height_zero", "name": "h"}, {"kind": "sdf_void", "name": "s"}, {"kind": "height_surface", "in": {"height": "h", "sdf": "s"}})";
  for (const char* name : {"tree",   "boulder",  "groundcover", "bush",     "fern",       "mushroom",  "deadwood",
                           "cactus", "drybrush", "reed",        "marshcap", "alpinebush", "scree",     "screebush",
                           "bones",  "cinder",   "rubble",      "pipe",     "blocks",     "unheard of"})
    nodes += format_text(
        R"(, {{"kind": "population", "name": "{}", "per_tile": 1, "altitude": [-1, 1], "variants": [{{}}]}})", name);
  OpenLevel level = open_text(level_with(format_text(R"("nodes": [{}])", nodes)));
  std::set<std::int64_t> sizes;
  for (int index = 0; const PropClass& props : level.generator->prop_classes()) {
    std::int64_t voxels = 0;
    for (int model = 0; model < props.models; ++model) {
      const ChunkMap chunks = level.generator->prop_model(index, model, 0.1);
      EXPECT_FALSE(chunks.empty()) << props.name;
      chunks.for_each([&](const IVec3&, const ChunkRef& chunk) { voxels += chunk->filled().count(); });
    }
    sizes.insert(voxels);
    const DVec3 foot = level.generator->props(index++, {0, 0})->at(0).transform.position;
    if (props.name == "tree" || props.name == "boulder") {
      EXPECT_EQ(level.material_at(foot + DVec3(0, 0.25, 0)), props.name == "tree" ? "wood" : "stone");
    }
  }
  EXPECT_EQ(sizes.size(), 20) << "each class has a look of its own";
}

TEST(Populations, StreamInNearestFirstAndOutAgain) {
  const OpenLevel level("continent", 1);
  PropStream stream(level.generator, 0, 130);
  EXPECT_EQ(stream.update({10, 0, 10}, 1).entered.at(0).position, IVec2(0, 0));
  EXPECT_FALSE(stream.settled());
  EXPECT_EQ(stream.update({10, 0, 10}).entered.size(), 12);
  EXPECT_TRUE(stream.update({70, 0, 10}).left.empty()) << "one tile further is not enough";
  EXPECT_EQ(stream.update({9000, 0, 10}).left.size(), 18);
}

TEST(Start, WithNoPoseItIsOnDryOpenGround) {
  for (const char* name : {"continent", "arcology"}) {
    for (int seed = 0; seed < 4; ++seed) {
      OpenLevel level(name, seed % 2 == 0 ? 0.1 : 1, seed);
      const DVec3 feet = level.generator->start().position - DVec3(0, 1.62, 0);
      EXPECT_EQ(
          level.count(voxels_touching({feet - DVec3(0.3, -0.01, 0.3), feet + DVec3(0.3, 1.9, 0.3)}, level.voxel_size)),
          0)
          << name << seed;
      EXPECT_GT(
          level.count(voxels_touching({feet - DVec3(0.35, 0.05, 0.35), feet + DVec3(0.35, 0, 0.35)}, level.voxel_size)),
          0)
          << name << seed;
    }
  }
}

TEST(Scenery, TheBestSpotIsTheHighestSummit) {
  const OpenLevel level =
      open_text(level_with(R"("nodes": [{"kind": "height_zero", "name": "h"}, {"kind": "warp_none", "name": "w"},
    {"kind": "mask_lines", "name": "a", "in": {"warp": "w"}, "lines": [[[200, -100]]], "radius": [0, 40]},
    {"kind": "mask_lines", "name": "b", "in": {"warp": "w"}, "lines": [[[-100, 0]]], "radius": [0, 40]},
    {"kind": "height_mix", "name": "peak", "in": {"height": "h", "where": "a"}, "value": 30},
    {"kind": "height_mix", "in": {"height": "peak", "where": "b"}, "value": 10}])"));
  const std::vector<ScenicSpot> spots = scenic_spots(*level.generator, DVec3(0), 300, 10);
  ASSERT_EQ(spots.size(), 2);
  EXPECT_LE(glm::distance(spots[0].at, DVec3(200, 30, -100)), 12);
  EXPECT_LE(glm::distance(spots[1].at, DVec3(-100, 10, 0)), 12);
}

}  // namespace
}  // namespace talus::gen
