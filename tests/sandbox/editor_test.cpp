// The editors and the socket, in the real window.
#include "talus/core/files.hpp"
#include "talus/host/message.hpp"
#include "talus/store/save_folder.hpp"
#include "window_fixture.hpp"

namespace talus {
namespace {

constexpr std::string_view level_to_edit = R"({
  "lod": {"max_level": 4, "top_radius": 2, "top_y": [-1, 0], "split_k": 2, "merge_k": 3}, // kept
  "start": {"position": [-3, 6, 14], "look": [0, -0.55, -1]}, "note": "kept",
  "nodes": [
    {"kind": "height_zero", "name": "h"},
    {"kind": "sdf_void", "name": "s"},
    {"kind": "height_offset", "name": "up", "in": {"height": "h"}, "value": 0},
    {"kind": "height_surface", "name": "land", "in": {"height": "up", "sdf": "s"}}
  ],
  "prefabs": [{"use": "hut.json"}],
  "placements": [{"prefab": "hut", "position": [0, 0, 0]}]
}
)";
constexpr std::string_view hut_to_edit =
    R"({"name": "hut", "ops": [{"shape": "box", "center": [0, 2, 0], "half": [2, 2.00, 2]}]})";

class Editor : public WindowFixture {
 protected:
  Editor() { screen = "1000x640x24"; }

  void open(const char* verb) {
    game.emplace(Process::Options{{TALUS_PROGRAM, verb, level, "--scale", "0.5", "--status", "-", "--listen", socket,
                                   "--set", "view_distance=60", "--set", "render_scale=0.25"},
                                  display,
                                  saves.path()});
    AWAIT(!flag("loading"));
  }

  Json ctl(std::vector<std::string> words, int expected_status = 0) {
    words.insert(words.begin(), {TALUS_PROGRAM, "ctl", socket});
    const Process::Outcome outcome = Process({words}).finish();
    EXPECT_EQ(outcome.status, expected_status) << outcome.output;
    return Json::parse(outcome.output, nullptr, false);
  }
  Json hit_below(double x, double z) {
    return ctl({format_text(R"({{"do": "raycast", "from": [{}, 50, {}], "direction": [0, -1, 0]}})", x, z)});
  }

  bool shows(const std::string& name) const { return field("editor").value("places", Json::object()).contains(name); }
  bool is_idle() const { return !field("editor").value("busy", false); }
  // ImGui takes in one change of the mouse a frame, and each status line is of another frame.
  void settle() {
    for (int line = 0; line < 3; ++line) AWAIT(is_idle());
  }
  IVec2 place(const std::string& name) {
    settle();
    if (!await([&] { return shows(name); })) throw std::runtime_error("never saw " + name + '\n' + status.dump());
    return {status["editor"]["places"][name][0], status["editor"]["places"][name][1]};
  }
  void point_at(const IVec2& pixel) {
    const IVec2 corner = (IVec2(1000, 640) - IVec2(number("window/0"), number("window/1"))) / 2;
    send({"mousemove", std::to_string(corner.x + pixel.x), std::to_string(corner.y + pixel.y)});
    settle();
  }
  void click(const IVec2& pixel) {
    point_at(pixel);
    send({"click", "1"});
    settle();
  }
  void drag(const IVec2& from, const IVec2& to) {
    point_at(from);
    send({"mousedown", "1"});
    settle();
    point_at((from + to) / 2);
    point_at(to);
    send({"mouseup", "1"});
    settle();
  }
  void add_node(const std::string& search) {
    click(place("Add node"));
    AWAIT(flag("editor/typing"));
    send({"type", search});
    settle();
    send({"key", "Return"});
    AWAIT(!flag("editor/typing"));
    settle();
  }

  std::string hut = saves.write("hut.json", hut_to_edit);
  std::string level = saves.write("level.json", level_to_edit);
  std::string socket = saves.path() + "/socket";
};

TEST_F(Editor, DragANumberAddAndWireANodeUndoDragAHandleAndSave) {
  ASSERT_NO_FATAL_FAILURE(open("edit"));
  click(place("node up"));
  const IVec2 row = place("/nodes/2/value");
  drag(row, row + IVec2(40, 0));
  AWAIT(number("editor/undo") == 1 && flag("editor/unsaved"));
  const Json raised = ctl({"get", "/nodes/2/value"})["value"];
  EXPECT_NEAR(raised, 1.2, 0.3);
  EXPECT_NEAR(hit_below(9, 0)["at"][1], raised, 0.25);

  add_node("mask_h");
  add_node("height_mi");
  click(place("Fit"));
  drag(place("port mask_height out"), place("port height_mix where"));
  AWAIT(number("editor/undo") == 4);
  add_node("height_step");
  AWAIT(number("editor/undo") == 5);
  send({"key", "ctrl+z"});
  AWAIT(number("editor/undo") == 4 && !shows("node height_step"));

  click(IVec2(number("window/0") * 0.58, number("window/1") * 0.33));
  AWAIT(text("editor/selection") == "/prefabs/0/ops/0");
  const IVec2 arrow = place("move x");
  drag(arrow, arrow + IVec2(80, 0));
  AWAIT(number("editor/undo") == 5 && text("editor/problem").empty());
  const Json moved = ctl({"get", "/prefabs/0/ops/0/center/0"})["value"];
  EXPECT_NEAR(moved, 2.3, 0.6);
  EXPECT_EQ(hit_below(3.2, 0)["at"][1], 4);

  send({"key", "Escape", "key", "Escape"});
  click(place("Cancel"));
  EXPECT_EQ(read_file(level, 9999), level_to_edit);
  // S comes, and Ctrl goes, within one frame.
  send({"keydown", "ctrl", "sleep", "0.3", "keydown", "--delay", "0", "s", "keyup", "--delay", "0", "ctrl", "s"});
  AWAIT(!flag("editor/unsaved") && is_idle());
  const auto with = [](std::string text, std::string_view from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
  };
  EXPECT_EQ(read_file(hut, 9999), with(std::string(hut_to_edit), "[0,", '[' + moved.dump() + ','));
  EXPECT_EQ(read_file(level, 9999).value(),
            with(with(std::string(level_to_edit), R"("up", "sdf")", R"("height_mix", "sdf")"), R"("value": 0},)",
                 R"("value": )" + raised.dump() + R"(},
    {"kind": "mask_height", "name": "mask_height", "in": {"height": "up"}, "band": [-100, 1]},
    {"kind": "height_mix", "name": "height_mix", "in": {"height": "up", "where": "mask_height"}},)"));
}

TEST_F(Editor, TheVoxelEditorPaintsAndTheGameFollowsItsFilesAndItsSocket) {
  ASSERT_NO_FATAL_FAILURE(open("edit"));
  send({"key", "e"});
  AWAIT(text("editor/mode") == "voxels");
  click(place("Box"));
  point_at({600, 420});
  AWAIT(flag("editor/on_surface"));
  drag({600, 420}, {700, 420});
  AWAIT(number("terrain_change") > 500);
  send({"key", "ctrl+z"});
  AWAIT(number("terrain_change") == 0);
  send({"mousemove", "600", "420", "click", "3"});
  AWAIT(number("terrain_change") < 0);
  send({"key", "ctrl+z", "key", "F7"});
  AWAIT(number("terrain_change") == 0 && text("settings/overlay") == "chunks");
  send({"key", "F7"});
  click(place("Pick"));
  click({600, 420});
  AWAIT(text("editor/material") == "stone");

  send({"key", "e"});
  saves.write("hut.json", "{\"name\": ");
  AWAIT(text("notice").starts_with("hut.json:1: "));
  saves.write("hut.json", R"({"name": "hut", "ops": [{"shape": "box", "half": [9, 7, 9]}]})");
  AWAIT(text("notice") == "Reloaded");
  ctl({"goto", "-5", "9", "-5", "1", "0", "0"});
  AWAIT(flag("grounded") && glm::distance(vector("position"), DVec3(-5, 7, -5)) < 0.1 && vector("look").x > 0.99);
  EXPECT_EQ(ctl({"set", "/placements/0/marker", "home"})["ok"], true);
  EXPECT_EQ(ctl({"markers", "home"})["markers"].size(), 1);
  EXPECT_TRUE(ctl({"set", "/placements/0/position", "nowhere"}, 1).contains("problem"));
  ctl({"level_undo"});
  EXPECT_EQ(ctl({"dance"}, 1)["ok"], false);
  ctl({"goto", "1"}, 2);

  AWAIT(glm::distance(vector("eye"), vector("position") + DVec3(0, player_eye_height, 0)) < 1e-4);
  settle();
  ctl({R"({"do": "camera", "at": [1, 20, 3], "look": [0, -1, 0]})"});
  settle();
  EXPECT_EQ(ctl({"camera"})["at"], Json::parse("[1, 20, 3]"));
}

TEST_F(Editor, AWorldFromTheSocketLeavesTheOpenedSaveAlone) {
  const std::string mine = saves.file("mine.talus");
  const std::string script = saves.write("make.jsonl", R"({"do": "world", "level": "lawn", "voxel_size": 1})"
                                                       "\n" +
                                                           Message::command("save").add("file", mine).json());
  ASSERT_EQ(Process({{TALUS_PROGRAM, "run", script}}).finish().status, 0);
  const auto level_of = [](const std::string& file) {
    return Json::parse(Process({{TALUS_PROGRAM, "info", file, "--json"}}).finish().output)["level"];
  };
  launch({"play", mine, "--listen", socket, "--set", "view_distance=30"});
  AWAIT(!flag("loading"));
  ctl({R"({"do": "world", "level": "void"})"});
  const std::string other = ctl({"save_world"})["file"];
  EXPECT_NE(other, mine);
  ctl({R"({"do": "save_world", "quick": true})"});
  EXPECT_EQ(level_of(ctl({"quick_load"})["file"]), "void");
  EXPECT_EQ(ctl({"save_world"})["file"], other);
  // With no quick save of its own, a world is saved before another's takes its place.
  ctl({R"({"do": "world", "level": "flat"})"});
  EXPECT_EQ(level_of(ctl({"quick_load"})["file"]), "void");
  EXPECT_EQ(level_of(saves_in(saves.file("")).front()), "flat");
  send({"mousemove", "500", "200", "key", "Escape"});
  EXPECT_EQ(game->finish().status, 0);
  EXPECT_EQ(level_of(mine), "lawn");
  EXPECT_EQ(level_of(other), "void");
}

}  // namespace
}  // namespace talus
