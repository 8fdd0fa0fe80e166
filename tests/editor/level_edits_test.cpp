#include <gtest/gtest.h>

#include "editor/graph_layout.hpp"
#include "editor/node_edits.hpp"
#include "editor/prefab_users.hpp"
#include "editor/shape_geometry.hpp"
#include "support/scratch_folder.hpp"
#include "talus/gen/level.hpp"

namespace talus::editor {
namespace {

const gen::NodeRegistry& kinds() { return gen::NodeRegistry::built_in(); }

Result<std::shared_ptr<const Level>> opened(const gen::LevelDocument& document) {
  SourceFiles files = document.files();
  Palette palette(MaterialTable::built_in());
  return open_level(document.path(), palette, 0.1, 0, {.files = &files});
}

std::string problem_of(const Transaction& edits) {
  const auto level = opened(edits.document());
  return edits.error() + (level ? "" : level.error().message);
}

std::string text_at(const Transaction& edits, const std::string& pointer) {
  return std::string(edits.document().find(pointer).value().text);
}

TEST(NodeEdits, EveryKindCanBeAddedAndTheLevelStillOpens) {
  Transaction edits(gen::LevelDocument::open("flat").value());
  // In this order each finds a source for its ports.
  std::vector<std::string> names{"region_axes", "scatter", "connect"};
  for (const gen::NodeKind& kind : kinds().kinds()) names.push_back(kind.name);
  names.emplace_back("region");
  for (const std::string& name : names) {
    edits.selection.clear();
    NodeEdits(edits, kinds()).add(name);
    ASSERT_EQ(problem_of(edits), "") << name;
    EXPECT_EQ(edits.find(edits.selection + "/kind")->text, name);
  }
  NodeEdits(edits, kinds()).add("pillars_xz");
  EXPECT_TRUE(edits.selection.ends_with("/nodes/0")) << "in the scope that was selected";
  EXPECT_EQ(problem_of(edits), "");
}

TEST(NodeEdits, WiresFollowAddingMovingRenamingAndRemoving) {
  const gen::LevelDocument flat = gen::LevelDocument::open("flat").value();
  Transaction edits(flat);
  NodeEdits graph(edits, kinds());
  graph.add("height_offset");
  graph.add("height_mix");
  EXPECT_EQ(text_at(edits, "/nodes/4/in"), R"({"height": "height_mix", "sdf": "nothing"})");
  graph.connect("/nodes/0", "/nodes/3", "height");
  EXPECT_EQ(text_at(edits, "/nodes/4/in/height"), R"("height_offset")") << "the mix has moved before the offset";
  EXPECT_EQ(edits.selection, "/nodes/1");
  graph.rename("/nodes/1", "é");
  EXPECT_EQ(text_at(edits, "/nodes/3/in/height"), R"("é")");

  edits.selection.clear();
  graph.add("mask_height");
  graph.connect(edits.selection, "/nodes/1", "where");
  EXPECT_EQ(text_at(edits, "/nodes/2/in"), R"({"height": "level", "where": "mask_height"})")
      << "the mask has moved before its reader";
  EXPECT_EQ(problem_of(edits), "");
  for (const char* pointer : {"/nodes/1", "/nodes/1", "/nodes/2"}) graph.remove(pointer);
  EXPECT_EQ(edits.document().files().contents, flat.files().contents);
  graph.rename("/nodes/0", "ground");
  EXPECT_EQ(edits.error(), "a node needs a name that no other has");
}

std::vector<std::string> large_levels() {
  std::vector<std::string> names{"valley", "continent", "arcology", "citadel"};
  if (const char* data = std::getenv("TALUS_TEST_DATA")) {
    for (const char* name : {"planet", "purgatory", "megastructure", "brutalist"})
      names.push_back(format_text("{}/levels/{}.json", data, name));
  }
  return names;
}

TEST(NodeEdits, ALevelThatOpensNeedsNoMendingAndIsSavedByteForByte) {
  for (const std::string& name : large_levels()) {
    gen::LevelDocument document = gen::LevelDocument::open(name).value();
    Transaction edits(document);
    NodeEdits(edits, kinds()).mend();
    EXPECT_TRUE(edits.edits().empty()) << name;
    const test::ScratchFolder folder;
    const std::string text = document.files().contents.at(name);
    ASSERT_TRUE(document.save_as(folder.path() + "/copy.json"));
    EXPECT_EQ(read_file(folder.path() + "/copy.json", 1 << 20), text);
    EXPECT_EQ(opened(gen::LevelDocument::open(document.path()).value()).value()->digest(),
              opened(edits.document()).value()->digest());
  }
}

TEST(GraphLayout, WiresRunRightAndABoxMeetsOnlyTheFramesOfItsScopes) {
  for (const std::string& name : large_levels()) {
    const gen::LevelDocument document = gen::LevelDocument::open(name).value();
    const std::vector<gen::OutlineNode> nodes = gen::outline_of(*document.find("")->value, kinds());
    const std::vector<GraphBox> boxes = lay_out(nodes);
    for (std::size_t a = 0; a < nodes.size(); ++a) {
      for (const gen::OutlinePort& port : nodes[a].ports) {
        for (const int source : port.sources) EXPECT_LT(boxes[source].max.x, boxes[a].min.x);
      }
      for (std::size_t b = a + 1; b < nodes.size(); ++b) {
        const Vec2 shared = glm::min(boxes[a].max, boxes[b].max) - glm::max(boxes[a].min, boxes[b].min);
        const Vec2 whole = boxes[b].max - boxes[b].min;
        EXPECT_TRUE(is_within(nodes[b].pointer, nodes[a].pointer) ? shared == whole : std::min(shared.x, shared.y) <= 0)
            << name << nodes[a].pointer << nodes[b].pointer;
      }
    }
  }
}

// A prefab file, twice as large, turned so that its x is the world's z, and 100 m east.
class Shapes : public testing::Test {
 protected:
  const std::string level_text =
      R"({"lod": {"max_level": 4, "top_radius": 2, "top_y": [-1, 0], "split_k": 2, "merge_k": 3}, "nodes": [],
    "prefabs": [{"use": "hut.json"}], "placements": [{"prefab": "hut", "position": [100, 0, 0], "yaw_deg": 90, "scale": 2}]})";
  test::ScratchFolder folder;
  std::string prefab =
      folder.write("hut.json", R"({"name": "hut", "ops": [{"shape": "box", "center": [3, 0, 0], "half": [1, 1, 1]},
    {"shape": "box", "min": [-1, -1, -1], "max": [1, 1, 1]}, {"shape": "cylinder", "center": [0, 5, 0], "radius": 1, "half_height": 1}]})");
  gen::LevelDocument document = gen::LevelDocument::open(folder.write("level.json", level_text)).value();
  std::vector<gen::AuthoredShape> shapes = opened(document).value()->shapes();

  std::string dragged(int shape, int handle, double metres) {
    Transaction edits(document);
    drag(edits, shapes[shape], *document.find(shapes[shape].pointer)->value, handles_of(shapes[shape], 1)[handle],
         metres);
    return text_at(edits, shapes[shape].pointer);
  }
};

TEST_F(Shapes, AreDrawnWhereTheyAreCarvedAndPickedNearestFirst) {
  ASSERT_EQ(shapes.size(), 4);
  EXPECT_EQ(shapes[1].pointer, "/prefabs/0/ops/0");
  DBox drawn;
  for (const auto& [from, to] : wireframe(shapes[1].placed()))
    drawn = drawn.merged({glm::min(from, to) - 1e-9, glm::max(from, to) + 1e-9});
  EXPECT_LT(glm::distance(drawn.min, DVec3(98, -2, 4)) + glm::distance(drawn.max, DVec3(102, 2, 8)), 1e-6);
  EXPECT_EQ(shapes_along(shapes, {{100, 0, 50}, {0, 0, -1}}), (std::vector<std::size_t>{1, 2}));
  EXPECT_EQ(shapes_along(shapes, {{100, 0, 6}, {0, 0, -1}}), std::vector<std::size_t>{2})
      << "out of the one that it starts in";
  EXPECT_TRUE(shapes_along(shapes, {{101.9, 50, -1.9}, {0, -1, 0}}) == std::vector<std::size_t>{2})
      << "past the cylinder's corner";
}

TEST_F(Shapes, AHandleFollowsThePointerAndWritesLocalValues) {
  const Lens lens({{70, 10, 6}, glm::normalize(Vec3(3, -1, 0))}, 60, {800, 600});
  const Handle arrow = handles_of(shapes[1], 3)[0];
  EXPECT_EQ(arrow.at, DVec3(100, 0, 9));
  EXPECT_NEAR(distance_along(arrow, lens.ray(*lens.project(DVec3(100, 0, 13)))).value(), 7, 1e-4);
  EXPECT_FALSE(distance_along(arrow, {{100, 0, 50}, {0, 0, -1}}));
  EXPECT_FALSE(lens.project(DVec3(0)));

  EXPECT_EQ(dragged(1, 0, 3.01), R"({"shape": "box", "center": [4.5, 0, 0], "half": [1, 1, 1]})");
  EXPECT_EQ(dragged(1, 4, -99), R"({"shape": "box", "center": [3, 0, 0], "half": [1, 0.05, 1]})");
  EXPECT_EQ(dragged(2, 2, 1), R"({"shape": "box", "min": [-1, -1, -0.5], "max": [1, 1, 1.5]})");
  EXPECT_EQ(dragged(2, 3, 1), R"({"shape": "box", "min": [-1.5, -1, -1], "max": [1.5, 1, 1]})");
  EXPECT_TRUE(dragged(3, 5, 1).contains(R"("radius": 1.5, "half_height": 1)"));
  EXPECT_TRUE(dragged(0, 0, 2).contains(R"("position": [100, 0, 2])"));
  EXPECT_TRUE(dragged(0, 5, 1).contains(R"("scale": 3)"));
}

TEST_F(Shapes, APrefabFileKnowsTheOtherLevelsThatUseIt) {
  folder.write("unrelated.json", "{}");
  folder.write("other.json", level_text);
  EXPECT_EQ(other_levels_using(prefab, document.path()), std::vector<std::string>{"other.json"});
}

}  // namespace
}  // namespace talus::editor
