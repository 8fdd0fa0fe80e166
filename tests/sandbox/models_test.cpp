#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include <sstream>

#include "model_tools.hpp"
#include "parking.hpp"
#include "staging.hpp"
#include "support/scratch_folder.hpp"
#include "talus/sim/simulation.hpp"
#include "tool_commands.hpp"

namespace talus::test {
namespace {

constexpr const char* castle = TALUS_SOURCE_DIR "/examples/castle.vox";

class Models : public testing::Test {
 protected:
  // Three voxels in a row with a fourth on its end, and one apart; each of its own material.
  Models() {
    add_tool_commands(host);
    ask(Message::command("world").add("level", "void").add("voxel_size", 1));
    for (const auto& [box, material] : {std::pair(DBox{{0, 0, 0}, {3, 1, 1}}, "wood"),
                                        {{{0, 1, 0}, {1, 2, 1}}, "glass"},
                                        {{{2, 1, 3}, {3, 2, 4}}, "metal"}})
      ask(Message::command("fill").add(box).add("material", material));
    EXPECT_EQ(ask(Message::command("export").add(DBox().grown(9)).add("file", file))["voxels"], 5);
    ask(Message::command("world").add("level", "void").add("voxel_size", 1));
  }

  nlohmann::json ask(const Message& command) {
    const Reply reply = host.execute(command);
    EXPECT_FALSE(reply.error) << reply.json;
    return nlohmann::json::parse(reply.json);
  }
  Message place(const DVec3& at) const { return Message::command("place").add("file", file).add("at", at); }
  const World& world() { return host.simulation().world(); }
  std::string material_at(const IVec3& voxel) { return world().palette().material(world().voxel(voxel)).name; }

  ScratchFolder folder;
  std::string file = folder.write("bench.vox", "");
  Host host{1};
};

TEST_F(Models, WhatWasExportedIsPlacedCellForCellAndCanBeUndone) {
  const nlohmann::json reply = ask(place({-33, -1, 31}));
  EXPECT_EQ(reply["bounds"], nlohmann::json::parse("[[-33, -1, 31], [-30, 1, 35]]"));
  EXPECT_EQ(material_at({-31, -1, 31}) + material_at({-33, 0, 31}) + material_at({-31, 0, 34}), "woodglassmetal");
  EXPECT_EQ(ask(Message::command("undo"))["changed"], 5);
  EXPECT_EQ(material_at({-31, -1, 31}), "air");
}

TEST_F(Models, AnotherMaterialKeepsTheColoursThroughASave) {
  ask(place(DVec3(0)).add("material", "tnt"));
  const std::string save = file + ".talus";
  ask(Message::command("save").add("file", save));
  ask(Message::command("world").add("level", "flat"));
  ask(Message::command("load").add("file", save));
  EXPECT_EQ(material_at({0, 1, 0}), "tnt");
  const Palette& palette = world().palette();
  EXPECT_LT(glm::distance(palette[world().voxel({0, 1, 0})].look.color, palette[*palette.plain("glass")].look.color),
            0.01F);
}

TEST_F(Models, EachPieceOfADynamicModelIsABody) {
  const nlohmann::json reply = ask(place({0, 5, 0}).add("dynamic", true));
  ASSERT_EQ(reply["bodies"].size(), 2U);
  const BodyState lump = host.simulation().physics().body(reply["bodies"][1]).value();
  EXPECT_EQ(std::pair(lump.position, lump.mass), std::pair(DVec3(2.5, 6.5, 3.5), 7800.0));
  EXPECT_EQ(material_at({0, 5, 0}), "air");
}

TEST_F(Models, WhatHangsFreeCanBeDropped) {
  EXPECT_EQ(ask(place({0, 5, 0}).add("drop_loose", true))["bodies"].size(), 1U);
  EXPECT_EQ(material_at({0, 6, 0}) + material_at({2, 6, 3}), "glassair");
}

TEST_F(Models, AFailedPlacingChangesNothing) {
  const std::uint64_t before = host.hash();
  EXPECT_TRUE(host.execute(place(DVec3(0)).add("material", "wod")).json.contains("did you mean"));
  EXPECT_TRUE(host.execute(place({999'999, 0, 0})).json.contains("does not fit"));
  folder.write("bench.toml", "[palette]\n2 = 'cheese'");
  EXPECT_TRUE(host.execute(place(DVec3(0))).json.contains("cheese"));
  EXPECT_EQ(host.hash(), before);
}

TEST_F(Models, APrefabCanBeAModelAndASaveKeepsIt) {
  const std::string level = folder.write(
      "level.json", R"({"lod": {"max_level": 8, "top_radius": 3, "top_y": [-1, 0], "split_k": 2.5, "merge_k": 3},
    "nodes": [{"kind": "sdf_void"}], "prefabs": [{"name": "bench", "model": "bench.vox", "cell": 1}],
    "placements": [{"prefab": "bench", "position": [1, 0, 2]}, {"prefab": "bench", "position": [40, 0, 0], "yaw_deg": 90, "scale": 2}]})");
  ask(Message::command("world").add("level", level).add("voxel_size", 1));
  ask(Message::command("save").add("file", file + ".talus"));
  folder.write("bench.vox", "gone");
  ask(Message::command("world").add("level", "flat"));
  ask(Message::command("load").add("file", file + ".talus"));
  EXPECT_EQ(material_at({2, 0, 0}) + material_at({0, 1, 0}) + material_at({2, 1, 3}), "woodglassmetal");
  EXPECT_EQ(material_at({36, 2, 2}) + material_at({43, 3, -2}), "metalglass");
  EXPECT_EQ(ask(Message::command("count").add(DBox{{30, -9, -9}, {50, 9, 9}}))["voxels"]["wood"], 24);
  EXPECT_GT(world().generated()->generator().generate({0, 0, 0}, 2)->count(), 0);
}

TEST_F(Models, ALoneCellOfAPrefabSurvivesAnyTurn) {
  for (int yaw = 0; yaw < 90; yaw += 5) {
    const std::string level = folder.write(
        "level.json",
        format_text(R"({{"lod": {{"max_level": 8, "top_radius": 3, "top_y": [-1, 0], "split_k": 2.5, "merge_k": 3}},
      "nodes": [{{"kind": "sdf_void"}}], "prefabs": [{{"name": "bench", "model": "bench.vox", "cell": 1}}],
      "placements": [{{"prefab": "bench", "position": [0, 0, 0], "yaw_deg": {}}}]}})",
                    yaw));
    ask(Message::command("world").add("level", level).add("voxel_size", 1));
    EXPECT_EQ(ask(Message::command("count").add(DBox().grown(9)))["voxels"].size(), 3U) << yaw;
  }
}

TEST_F(Models, ADroppedModelStandsOnTheGroundClearOfThePlayer) {
  ask(Message::command("world").add("level", "flat"));
  const nlohmann::json bounds = ask(Message::command("drop_model")
                                        .add("from", DVec3(0, 1.6, 0))
                                        .add("direction", DVec3(0, -1, -1))
                                        .add("file", castle))["bounds"];
  EXPECT_EQ(bounds[0][1], 0);
  EXPECT_LT(bounds[1][2], -2);
}

TEST_F(Models, AWreckScriptBringsTheSampleDown) {
  const std::string path = folder.write("wreck.jsonl", "");
  ASSERT_TRUE(write_wreck_script({castle, path}));
  std::istringstream script(read_file(path, 1 << 20).value());
  std::ostringstream replies;
  ASSERT_EQ(run_script(host, script, "wreck", replies, replies), 0) << replies.str();
  EXPECT_TRUE(ask(Message::command("count").add(DBox{{-5, 2.5, -5}, {5, 9, 5}}))["voxels"].empty());
  EXPECT_GT(host.simulation().physics().body_count(), 50U);
}

TEST(Staging, APlayerStartsWellBackFromAModelButWithinReachOfIt) {
  const auto standing_distance = [](const DBox& box) { return distance_to(box, standing_before(box).position); };
  const DBox cottage{{-3, 0, -3}, {3, 6, 3}};
  EXPECT_GT(standing_distance(cottage), 9);
  const DBox city{{-150, 0, -150}, {150, 80, 150}};
  EXPECT_GT(standing_distance(city), 20);
  EXPECT_LT(standing_distance(city), tool_range);
}

TEST(Parking, ATruckIsBroughtClearOfAPost) {
  Host host;
  host.open_world({.level = "flat"}).value();
  const auto parking = [&] { return find_parking(*host.snapshot(), DVec3(0), {0, 0, -1}); };
  EXPECT_EQ(parking(), DVec3(0, 0, -4));
  ASSERT_FALSE(host.execute(R"({"do": "fill", "box": [[1, 0, -4], [1.1, 2, -3.9]], "material": "wood"})").error);
  EXPECT_EQ(parking(), DVec3(-2.5, 0, -4));
}

}  // namespace
}  // namespace talus::test
