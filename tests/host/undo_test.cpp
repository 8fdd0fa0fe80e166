#include <set>

#include "support/scripted.hpp"
#include "talus/sim/history.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::test {
namespace {

// Of every terrain voxel in a box, and of the voxels of every body, whatever its id and place.
std::pair<std::uint64_t, std::multiset<std::uint64_t>> voxel_digests(Host& host, const DBox& metres) {
  const World& world = host.simulation().world();
  const auto add = [](Hasher& hasher, const IVec3& position, const Chunk& chunk) {
    for (const Voxel voxel : std::set(chunk.entries().begin(), chunk.entries().end())) {
      if (const Mask mask = chunk.mask_of(voxel); mask.any()) hasher(position, voxel, mask);
    }
  };
  Hasher terrain;
  for_each_cell(chunks_of(voxels_touching(metres, world.voxel_size())),
                [&](const IVec3& position) { add(terrain, position, *world.chunk(terrain_id, position)); });
  std::multiset<std::uint64_t> bodies;
  for (const auto& [id, volume] : world.volumes()) {
    Hasher body;
    volume.chunks->for_each([&](const IVec3& position, const ChunkRef& chunk) { add(body, position, *chunk); });
    bodies.insert(body.digest());
  }
  return {terrain.digest(), bodies};
}

class Undo : public testing::Test {
 protected:
  Undo() { must(host, R"({"do": "world", "level": "flat"})"); }

  auto voxels() { return voxel_digests(host, DBox().grown(reach)); }
  std::int64_t undo() { return must(host, Message::command("undo"))["changed"]; }
  std::int64_t redo() { return must(host, Message::command("redo"))["changed"]; }
  void put_block(double x) {
    must(host, Message::command("fill").add(DBox{{x, 0, 0}, {x + 1, 1, 1}}).add("material", "brick"));
  }
  Physics& physics() { return host.simulation().physics(); }

  Host host{1};
  double reach = 20;
};

Message random_edit(Random& random, double scale) {
  constexpr std::array materials{"stone", "brick", "wood", "air", "glass", "water", "sand", "ember"};
  const DVec3 at = DVec3(random.between(-4, 4), random.between(-1, 3), random.between(-4, 4)) * scale;
  const double size = random.between(0.2F, 0.9F) * scale;
  const Shape shape = random.below(2) == 0 ? Shape(Sphere{at, size}) : DBox().grown(size).moved(at);
  switch (random.below(8)) {
    case 0:
      return Message::command("blast").add("at", at).add("radius", size);
    case 1:
    case 2:
      return Message::command("carve").add(shape);
    case 3:
      return Message::command("damage").add(shape).add("amount", 2);
    default:
      return Message::command("fill").add(shape).add("material", materials[random.below(materials.size())]);
  }
}

// With `ticks` between them, and between the steps of the second redo.
void undo_random_edits(double voxel_size, int ticks) {
  Host host(1);
  must(host, Message::command("world").add("level", "valley").add("voxel_size", voxel_size));
  const double scale = voxel_size < 1 ? 1 : 5;
  const auto voxels = [&] { return voxel_digests(host, DBox().grown(12 * scale)); };
  const auto travel = [&](const char* way) { return must(host, Message::command(way))["changed"] > 0; };
  const auto first = voxels();
  Random random(ticks);
  for (int edit = 0; edit < 200; ++edit) {
    must(host, random_edit(random, scale));
    must(host, steps(ticks));
  }
  const auto last = voxels();
  ASSERT_GT(last.second.size(), 5U);
  for (int round = 0; round < 2; ++round) {
    int count = 0;
    while (travel("undo")) ++count;
    EXPECT_GT(count, 140);
    ASSERT_EQ(voxels(), first);
    while (travel("redo")) {
      if (--count % 20 == 1 && round == 1) must(host, steps(ticks));
    }
    EXPECT_EQ(count, 0);
    ASSERT_EQ(voxels(), last);
  }
}

TEST_F(Undo, TwoHundredRandomEditsGoBackToTheFirstVoxelsAndForwardToTheLast) {
  undo_random_edits(0.1, 0);
  undo_random_edits(1, 0);
}

TEST(SlowUndo, SoDoTheyWhileThingsFallFlowAndBurnBetweenThem) { undo_random_edits(0.1, 1); }

TEST_F(Undo, ABlastGoesWithItsBodiesTheirFragmentsAndTheDamageThatTheyDid) {
  must(host, R"({"do": "body", "boxes": [[[0, 0, 0], [1, 1, 1]]], "material": "metal", "at": [15, 900, 0]}
                {"do": "fill", "box": [[0, 0, 0], [1, 9, 1]], "material": "glass"})");
  const auto standing = voxels();
  const auto blast = must(host, R"({"do": "blast", "at": [0.5, 3, 0.5], "radius": 2})");
  must(host, steps(120));
  const auto fallen = voxels();
  ASSERT_GT(physics().bodies().back().id, blast["bodies"].back()) << "nothing broke as it landed";
  const VolumeId last_id = physics().bodies().back().id;
  const DVec3 bystander = physics().body(1)->position;

  EXPECT_GE(undo(), blast["removed"].get<int>() + blast["detached"].get<int>());
  EXPECT_EQ(voxels(), standing);
  EXPECT_EQ(physics().body(1)->position, bystander);
  must(host, steps(5));
  EXPECT_GT(redo(), 0);
  EXPECT_EQ(voxels(), fallen);
  EXPECT_GT(physics().bodies()[1].id, last_id) << "an id was used again";
}

TEST_F(Undo, ACutBodyIsWholeAgainAndHangsFromItsJoints) {
  must(host, R"({"do": "rope", "from": [0, 5, 0], "to": [0, 2, 0], "segments": 3, "pinned": true})");
  const auto whole = voxels();
  must(host, R"({"do": "carve", "box": [[-1, 2.9, -1], [1, 4.3, 1]]})");
  must(host, steps(30));
  ASSERT_LT(physics().joints().size(), 3U);
  for (int round = 0; round < 2; ++round) {
    undo();
    EXPECT_EQ(voxels(), whole);
    EXPECT_EQ(physics().joints().size(), 3U);
    must(host, steps(60));
    for (const BodyState& body : physics().bodies()) EXPECT_GT(body.position.y, 2);
    undo();
    EXPECT_EQ(physics().body_count(), 0U);
    redo();
    redo();
  }
}

TEST_F(Undo, WaterThatHasFlowedAwayAndWhatFireHasBurntGoBackToo) {
  const auto water = [&] {
    return must(host, R"({"do": "count", "box": [[-30, -5, -30], [30, 9, 30]]})")["fluids"].value("water", 0.0);
  };
  must(host, R"({"do": "set", "weathering": false}
                {"do": "fill", "box": [[-1.1, 0, -1.1], [1.1, 1, 1.1]], "material": "stone"}
                {"do": "fill", "box": [[-1, 0, -1], [1, 0.5, 1]], "material": "water"}
                {"do": "fill", "box": [[-9, 0, 0], [-8, 0.5, 1]], "material": "leaves"})");
  const auto before = voxels();
  const double volume = water();
  must(host, R"({"do": "stroke"}
                {"do": "carve", "box": [[0.9, 0, -0.5], [1.2, 1, 0.5]]}
                {"do": "fill", "box": [[-9, 0.5, 0], [-8, 0.6, 1]], "material": "ember"}
                {"do": "stroke", "open": false}
                {"do": "step", "ticks": 150})");
  ASSERT_GT(must(host, R"({"do": "count", "box": [[1.2, 0, -3], [5, 1, 3]]})")["fluids"].value("water", 0.0), 0.1);
  undo();
  EXPECT_EQ(voxels(), before);
  must(host, steps(60));
  EXPECT_EQ(voxels(), before);
  EXPECT_EQ(must(host, Message::command("status"))["burning"], 0);
  redo();
  must(host, steps(30));
  EXPECT_NEAR(water(), volume, 1e-9);
  EXPECT_GT(must(host, Message::command("status"))["burning"], 0);
}

TEST_F(Undo, AStrokeIsOneEntryAndOnlyARealEditEndsRedo) {
  EXPECT_EQ(undo(), 0);
  must(host, Message::command("stroke"));
  for (const double x : {0, 2, 4}) put_block(x);
  must(host, Message::command("stroke").add("open", false));
  put_block(6);
  EXPECT_EQ(undo(), 1000);
  put_block(0);
  refusal(host, Message::command("fill").add(Sphere{}).add("material", "cheese"));
  must(host, R"({"do": "player", "at": [0, 5, 0]})");
  EXPECT_EQ(redo(), 1000);
  EXPECT_EQ(redo(), 0);
  EXPECT_EQ(undo(), 1000);
  EXPECT_EQ(undo(), 3000);
  put_block(8);
  EXPECT_EQ(redo(), 0);
  must(host, R"({"do": "world", "level": "flat"})");
  EXPECT_EQ(undo(), 0);
}

TEST_F(Undo, TheOldestEntriesGoWhenTheBudgetIsSpent) {
  constexpr std::size_t budget = 100'000;
  History& history = host.simulation().history();
  history.set_budget(budget);
  std::vector<decltype(voxels())> states;
  reach = 6;
  for (int i = 0; i < 60; ++i) {
    states.push_back(voxels());
    must(host,
         Message::command("fill").add(Sphere{{i * 0.05, 0, 0}, 1.5}).add("material", i % 2 == 0 ? "brick" : "air"));
    ASSERT_LE(history.memory_bytes(), budget);
  }
  const std::size_t kept = history.undo_count();
  EXPECT_TRUE(kept > 3 && kept < 60) << kept;
  for (std::size_t i = 1; i <= kept; ++i) {
    ASSERT_GT(undo(), 0);
    ASSERT_EQ(voxels(), states[60 - i]);
  }
  EXPECT_EQ(undo(), 0);
}

}  // namespace
}  // namespace talus::test
