#include <filesystem>

#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/gen/level.hpp"
#include "talus/host/level_draft.hpp"
#include "talus/sim/simulation.hpp"

namespace talus {
namespace {

using test::must;

class LiveEditing : public testing::Test {
 protected:
  void SetUp() override {
    must(host, Message::command("world").add("level", level).add("materials", folder.path()).add("voxel_size", 0.5));
  }

  static std::string level_at(int height) {
    return format_text(R"({{"lod": {{"max_level": 4, "top_radius": 2, "top_y": [-1, 0], "split_k": 2, "merge_k": 3}},
      "materials": [{{"id": 1, "type": "surface", "base": [1, 0, 0]}}, {{"id": 3, "type": "plain", "physical": "jelly"}}],
      "nodes": [{{"kind": "height_zero", "name": "h"}}, {{"kind": "sdf_void", "name": "s"}},
        {{"kind": "height_offset", "name": "up", "in": {{"height": "h"}}, "value": {}}}, {{"kind": "height_surface", "in": {{"height": "up", "sdf": "s"}}}}],
      "prefabs": [{{"use": "hut.json"}}], "placements": [{{"prefab": "hut", "position": [20, 8, 0]}}]}})",
                       height);
  }
  static std::string jelly_of(std::string_view color) {
    return format_text("[[material]]\nname = \"jelly\"\ncolor = {}\ndensity = 900\nstrength = 1\n", color);
  }

  nlohmann::json below(double x) {
    return must(host, Message::command("raycast").add("from", DVec3(x, 50, 0.2)).add("direction", DVec3(0, -1, 0)));
  }
  double height_at(double x) { return below(x)["at"][1]; }
  nlohmann::json set(const char* path, const char* json, int gesture = 0) {
    return must(host, level_edit_command(std::array{gen::LevelEdit{.path = path, .json = json}}, gesture));
  }
  nlohmann::json watch() { return must(host, R"({"do": "reload", "watch": true})"); }

  test::ScratchFolder folder;
  std::string materials = folder.write("jelly.toml", jelly_of("[0, 1, 0]"));
  std::string prefab = folder.write("hut.json", R"({"name": "hut", "ops": [{"shape": "box", "half": [1, 1, 1]}]})");
  std::string level = folder.write("level.json", level_at(2));
  Host host{1};
};

TEST_F(LiveEditing, TheWorldFollowsAnEditAndKeepsThePlayersOwn) {
  must(host, R"({"do": "carve", "box": [[0, 0, 0], [1, 9, 1]]}
                {"do": "fill", "box": [[2, 2, 0], [3, 6, 1]], "material": "brick"}
                {"do": "body", "boxes": [[[0, 0, 0], [1, 1, 1]]], "material": "wood", "at": [8, 2, 8]}
                {"do": "step", "ticks": 90}
                {"do": "level_set", "path": "/nodes/2/value", "value": 1})");
  EXPECT_EQ(height_at(5.2), 1);
  EXPECT_EQ(height_at(0.2), 0);
  EXPECT_EQ(below(2.2)["material"], "brick");
  must(host, test::steps(90));
  EXPECT_NEAR(must(host, Message::command("bodies"))["bodies"][0]["position"][1], 1.5, 0.05) << "it woke and fell";

  const std::uint64_t hash = host.hash();
  const std::string save = folder.path() + "/edited.talus";
  must(host, test::on_file("save", save));
  must(host, test::on_file("load", save));
  EXPECT_EQ(host.hash(), hash);
  EXPECT_EQ(must(host, R"({"do": "level_get", "path": "/nodes/2"})")["value"]["value"], 1);
  EXPECT_EQ(test::bytes_of(level), level_at(2));
}

TEST_F(LiveEditing, ARecordingOfEditsVerifies) {
  const std::string recording = folder.path() + "/edits.replay";
  must(host, test::on_file("record", recording).json() + R"(
    {"do": "fill", "box": [[0, 3, 0], [3, 5, 3]], "material": "water"}
    {"do": "step", "ticks": 20}
    {"do": "level_set", "path": "/nodes/2/value", "value": 3}
    {"do": "step", "ticks": 20}
    {"do": "level_set", "path": "/nodes/2/value", "value": -1}
    {"do": "brush", "sphere": [[0, -1, 0], 2], "color": [0, 0, 1]}
    {"do": "step", "ticks": 20}
    {"do": "record", "stop": true})");
  EXPECT_EQ(must(host, test::on_file("verify", recording))["ticks"], 60);
}

TEST_F(LiveEditing, AGestureIsOneStepOfUndoAndABrokenLevelLeavesTheWorldRunning) {
  for (const char* value : {"3", "4", "5"}) set("/nodes/2/value", value, 7);
  EXPECT_TRUE(set("/nodes/3/in/height", R"("upp")")["problem"].get<std::string>().contains(
      R"(level.json:4: node 4 (height_surface): unknown node)"));
  EXPECT_EQ(height_at(0), 5);
  EXPECT_FALSE(must(host, Message::command("level_undo")).contains("problem"));
  must(host, Message::command("level_undo"));
  EXPECT_EQ(height_at(0), 2);
  EXPECT_EQ(must(host, Message::command("level_undo"))["changed"], false);
  must(host, Message::command("level_redo"));
  EXPECT_TRUE(
      host.execute(
              R"({"do": "level_edit", "edits": [{"path": "/nodes/2/value", "value": 9}, {"op": "erase", "path": "/no"}]})")
          .error);
  EXPECT_EQ(must(host, Message::command("level_save"))["files"], nlohmann::json::array({level}));
  EXPECT_EQ(test::bytes_of(level), level_at(5));
}

TEST_F(LiveEditing, FilesAreReloadedOnceTheyHaveSettled) {
  watch();
  folder.write("level.json", level_at(30).substr(0, 99));
  EXPECT_TRUE(watch()["files"].empty()) << "it may still be growing";
  EXPECT_TRUE(watch()["problem"].get<std::string>().contains("level.json:2: "));
  EXPECT_EQ(height_at(0), 2);
  std::filesystem::remove(level);
  for (int look = 0; look < 3; ++look) watch();
  std::filesystem::rename(folder.write("swap.tmp", level_at(-30)), level);
  folder.write("hut.json", R"({"name": "hut", "ops": [{"shape": "box", "half": [1, 3.5, 1]}]})");
  watch();
  EXPECT_EQ(watch()["files"].size(), 2);
  EXPECT_EQ(host.snapshot()->draft->problem, "");
  EXPECT_EQ(height_at(0), -30);
  EXPECT_EQ(height_at(20), 11.5);
}

TEST_F(LiveEditing, NeitherTheEditorNorAnotherProgramLosesItsChanges) {
  set("/nodes/2/value", "3");
  folder.write("level.json", level_at(4));
  EXPECT_TRUE(test::refusal(host, Message::command("level_save")).contains("has changed on the disk"));
  must(host, Message::command("reload"));
  EXPECT_EQ(height_at(0), 4);
  must(host, Message::command("level_undo"));
  EXPECT_EQ(height_at(0), 3);
  EXPECT_TRUE(test::refusal(host, test::on_file("level_save", prefab)).contains("exists already"));
}

TEST_F(LiveEditing, ANewLookRebuildsNothing) {
  below(0);
  below(20);
  const nlohmann::json recoloured = set("/materials/0/base", "[0, 0, 0.5]");
  EXPECT_EQ(recoloured["rebuilt"], 0);
  EXPECT_GT(recoloured["resident"], 0);
  EXPECT_EQ(below(0)["color"], nlohmann::json::parse("[0, 0, 0.5]"));
  folder.write("jelly.toml", jelly_of("[1, 1, 0]"));
  EXPECT_EQ(must(host, Message::command("reload"))["rebuilt"], 0);
  EXPECT_EQ(below(20)["color"], nlohmann::json::parse("[1, 1, 0]"));
  folder.write("jelly.toml", jelly_of("[1, 1, 0]") + "solid = false\n");
  EXPECT_TRUE(must(host, Message::command("reload"))["problem"].get<std::string>().contains("open it again"));
}

// A house or an old tree lies in more than 1% of these chunks itself.
TEST(LiveValley, TheMedianNudgeRebuildsUnderOnePercentOfTheChunksAndNoNudgeMissesAny) {
  Host host(1);
  std::vector<IVec3> chunks;
  const auto generated = [&] { return host.simulation().world().generated(); };
  for_each_cell({{-16, -1, -22}, {16, 8, 10}}, [&](const IVec3& chunk) {
    if (!generated()->chunk(chunk)->empty()) chunks.push_back(chunk);
  });
  std::vector<double> shares;
  const nlohmann::json placements = must(host, Message::command("level_get").add("path", "/placements"))["value"];
  for (std::size_t i = 0; i < placements.size(); ++i) {
    if (!placements[i].contains("prefab")) continue;
    const nlohmann::json reply = must(host, Message::command("level_set")
                                                .add("path", format_text("/placements/{}/position/0", i))
                                                .add("value", placements[i]["position"][0].get<double>() + 0.5));
    shares.push_back(reply["rebuilt"].get<double>() / reply["resident"].get<double>());
    for (const IVec3& chunk : chunks) generated()->chunk(chunk);
  }
  std::ranges::sort(shares);
  EXPECT_GT(shares[shares.size() / 2], 0);
  EXPECT_LT(shares[shares.size() / 2], 0.01);
  EXPECT_LT(shares.back(), 0.03);
  for (const IVec3& chunk : chunks)
    ASSERT_TRUE(generated()->chunk(chunk)->filled() == host.level()->generate(chunk, 0)->filled());
}

TEST(Brushes, PaintRecolourCopyTurnAndExport) {
  Host host(1);
  const test::ScratchFolder folder;
  const auto hit = [&](double x, double z) {
    return must(host, Message::command("raycast").add("from", DVec3(x, 50, z)).add("direction", DVec3(0, -1, 0)));
  };
  EXPECT_EQ(must(host, R"({"do": "world", "level": "flat", "voxel_size": 1}
    {"do": "brush", "box": [[0, 0, 0], [3, 1, 1]], "material": "brick"}
    {"do": "brush", "box": [[2, 0, -5], [9, 5, 5]], "color": [0, 0, 1]})")["changed"],
            1);
  EXPECT_EQ(hit(2.5, 0.5)["material"], "brick");
  EXPECT_EQ(must(host, R"({"do": "copy", "box": [[-9, 0, -9], [9, 9, 9]]})")["size"],
            nlohmann::json::parse("[3, 1, 1]"));
  must(host, R"({"do": "paste", "at": [10, 0, 10], "turns": 1})");
  EXPECT_EQ(hit(10.5, 12.5)["color"], nlohmann::json::parse("[0, 0, 1]"));
  EXPECT_NE(hit(10.5, 10.5)["color"], hit(10.5, 12.5)["color"]);
  EXPECT_EQ(must(host, Message::command("undo"))["changed"], 3);

  const std::string prefab = folder.path() + "/wall.json";
  must(host, test::on_file("export", prefab).add(DBox{{-9, 0, -9}, {9, 9, 9}}));
  must(host,
       Message::command("level_set").add("path", "/prefabs").add("value", std::vector{Message().add("use", prefab)}));
  EXPECT_FALSE(
      must(host, R"({"do": "level_set", "path": "/placements", "value": [{"prefab": "wall", "position": [30, 0, 0]}]})")
          .contains("problem"));
  EXPECT_EQ(hit(30.5, 0.5)["material"], "brick");
  EXPECT_TRUE(
      test::refusal(host, test::on_file("export", folder.write("level.json", "{}")).add(DBox{DVec3(0), DVec3(1)}))
          .contains("exists"));
}

}  // namespace
}  // namespace talus
