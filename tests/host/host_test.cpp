#include <nlohmann/json.hpp>
#include <set>
#include <sstream>
#include <thread>

#include "support/scratch_folder.hpp"
#include "talus/core/simd.hpp"
#include "talus/host/host_thread.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::test {
namespace {

using Json = nlohmann::json;

Json ask(Host& host, std::string_view line) { return Json::parse(host.execute(line).json); }

std::vector<Json> run(Host& host, const std::string& script, int expected_failures = 0) {
  std::istringstream in(script);
  std::stringstream out;
  std::ostringstream errors;
  EXPECT_EQ(run_script(host, in, "script", out, errors), expected_failures) << errors.str();
  std::vector<Json> replies;
  for (std::string line; std::getline(out, line);) replies.push_back(Json::parse(line));
  return replies;
}

std::string hash_of(Host& host) { return ask(host, R"({"do": "hash"})")["hash"]; }

// The first block of a document that is fenced as `language`.
std::string example_in(const std::string& document, const std::string& language) {
  const std::string text = read_file(TALUS_SOURCE_DIR "/" + document, 1 << 20).value();
  const std::size_t first = text.find("```" + language + "\n") + language.size() + 4;
  return text.substr(first, text.find("```", first) - first);
}

TEST(Commands, TheDocumentedExampleCutsAPillar) {
  Host host(1);
  const std::vector<Json> replies = run(host, example_in("docs/commands.md", "jsonl"));
  ASSERT_EQ(replies.size(), 5U);
  EXPECT_EQ(replies[1]["changed"], 6000);
  EXPECT_EQ(replies[2], Json::parse(R"({"ok": true, "removed": 500, "detached": 4500, "dust": 0, "bodies": [1]})"));
  EXPECT_EQ(replies[3]["tick"], 300);
  const Json& body = replies[4]["bodies"].at(0);
  EXPECT_NEAR(body["position"][1], 3.25, 0.005);
  EXPECT_NEAR(body["mass"], 8550, 1e-6);
  EXPECT_NEAR(body["rotation"][3], 1, 1e-4);
  EXPECT_EQ(body["asleep"], true);
}

TEST(Commands, TheDocumentedMaterialLoads) {
  const ScratchFolder folder;
  folder.write("mine.toml", example_in("docs/materials.md", "toml"));
  Host host(1);
  ASSERT_TRUE(host.open_world({.level = "void", .materials = folder.path()}));
  const auto replies = run(host, R"({"do": "body", "boxes": [[[0, 0, 0], [1, 1, 1]]], "material": "concrete"}
                                    {"do": "bodies"})");
  EXPECT_NEAR(replies[1]["bodies"][0]["mass"], 2400, 1e-6);
}

TEST(Commands, QueriesAnswerInMetres) {
  Host host(1);
  const auto replies = run(host,
                           "\xEF\xBB\xBF# a comment\r\n\r\n"
                           R"(
    {"do": "world", "level": "flat", "voxel_size": 0.5, "seed": 7.0}
    {"do": "fill", "box": [[0, 0, 0], [2, 1, 2]], "material": "water"}
    {"do": "count", "box": [[0, -1, 0], [2, 5, 2]]}
    {"do": "body", "boxes": [[[0, 0, 0], [2, 1, 1]]], "material": "wood", "at": [5, 3, 0], "rotation": [0, 0, 1, 1]}
    {"do": "raycast", "from": [0, 4, 0.5], "direction": [7, 0, 0]}
    {"do": "raycast", "from": [0, 4, 0.5], "direction": [0, 1, 0]}
    {"do": "player", "at": [-3, 0, 0], "walk": [0, 2]}
    {"do": "step", "ticks": 30}
    {"do": "player"}
    {"do": "status"})");
  EXPECT_EQ(replies[2], Json::parse(R"({"ok": true, "voxels": {"stone": 32}, "fluids": {"water": 4}})"));
  EXPECT_NEAR(replies[4]["distance"], 4, 1e-6);
  EXPECT_NEAR(replies[4]["normal"][0], -1, 1e-6);
  EXPECT_EQ(replies[4]["body"], replies[3]["id"]);
  EXPECT_EQ(replies[4]["material"], "wood");
  EXPECT_EQ(replies[5], Json::parse(R"({"ok": true, "hit": false})"));
  EXPECT_NEAR(replies[8]["position"][2], 1, 1e-6);
  EXPECT_EQ(replies[8]["grounded"], true);
  EXPECT_EQ(replies[9]["awake"], 1);
  EXPECT_GT(replies[9]["memory_mb"], 0);
}

TEST(Commands, AGameMovesJoinsAndHearsOfBodies) {
  Host host(1);
  const auto replies = run(host, R"({"do": "world", "level": "flat"}
    {"do": "body", "boxes": [[[0, 0, 0], [1, 1, 1]]], "material": "glass", "tag": 5}
    {"do": "move", "body": 1, "at": [10, 3, 0], "velocity": [0, -1, 0]}
    {"do": "trigger", "box": [[9, 0, -1], [11, 1, 1]]}
    {"do": "rope", "from": [0, 9, 0], "to": [0, 5, 0], "segments": 4, "pinned": true}
    {"do": "overlap", "box": [[-1, -1, -1], [1, 6, 1]]}
    {"do": "cast", "sphere": [[10, 9, 0], 0.5], "direction": [0, -1, 0]}
    {"do": "checkpoint"}
    {"do": "step", "ticks": 90, "events": true}
    {"do": "hash"}
    {"do": "rewind"}
    {"do": "step", "ticks": 90}
    {"do": "hash"}
    {"do": "remove", "joint": 1}
    {"do": "joints"}
    {"do": "bodies"})");
  EXPECT_EQ(replies[5]["bodies"], Json::parse("[0, 5]"));
  EXPECT_NEAR(replies[6]["distance"], 5, 1e-4);
  EXPECT_EQ(replies[8]["crossings"][0]["body"], 1);
  EXPECT_NEAR(replies[8]["impacts"][0]["speed"], 7, 0.2);
  EXPECT_EQ(replies[8]["fractures"][0]["material"], "glass");
  EXPECT_EQ(replies[8]["splits"][0]["cause"], "impact");
  EXPECT_EQ(replies[9], replies[12]);
  EXPECT_EQ(replies[14]["joints"].size(), 3U);
  EXPECT_EQ(replies[15]["bodies"].back()["tag"], 5);
}

TEST(Commands, ANewWorldResetsTheSettings) {
  Host host(1);
  const auto replies = run(host, R"({"do": "set", "gravity": 1, "quality": "low"}
                                    {"do": "world", "level": "void"}
                                    {"do": "set"})");
  EXPECT_EQ(replies[0]["gravity"], 1);
  EXPECT_EQ(replies[2]["gravity"], 9.81);
  EXPECT_EQ(replies[2]["max_bodies"], 4096);
}

TEST(Commands, BadInputNamesItsCauseAndChangesNothing) {
  Host host(1);
  run(host, R"({"do": "world", "level": "flat", "extent": [100, 40, 100]}
               {"do": "body", "boxes": [[[0, 0, 0], [1, 1, 1]]], "material": "wood"})");
  const std::string before = hash_of(host);
  const std::string unit_box = R"("box": [[0, 0, 0], [1, 1, 1]])";
  const std::string body = R"({"do": "body", "material": "wood", "boxes": )";
  const std::vector<std::pair<std::string, const char*>> cases{
      {R"({"do": "carve", )", "malformed JSON at column"},
      {"\xff\xfe nonsense", "malformed JSON"},
      {"[1, 2]", "a command is a JSON object"},
      {std::string(100'000, '[') + std::string(100'000, ']'), "nested"},
      {R"({"ticks": 1})", R"("do" must name a command)"},
      {R"({"do": "crave"})", R"(unknown command "crave" (did you mean "carve"?))"},
      {R"({"do": "step", "tick": 1})", R"(unknown field "tick" (did you mean "ticks"?))"},
      {R"({"do": "step", "ticks": 1, "ticks": 2})", "given twice"},
      {R"({"do": "step", "ticks": 1000001})", "whole number from 0 to 1000000"},
      {R"({"do": "step", "ticks": 1.5})", "whole number"},
      {R"({"do": "step", "ticks": -1})", "negative"},
      {R"({"do": "fill", "material": "brik", )" + unit_box + "}", R"(unknown material "brik" (did you mean "brick"?))"},
      {R"({"do": "fill", )" + unit_box + "}", R"("material" is missing)"},
      {R"({"do": "carve", "sphere": [[0, 0, 0], 1], )" + unit_box + "}", "exactly one shape"},
      {R"({"do": "carve", "sphere": [[0, 0, 0], -1]})", "radius is negative"},
      {R"({"do": "carve", "sphere": [[0, 0, 0], 1e999]})", "finite"},
      {R"({"do": "carve", "sphere": [[0, 0, 0], 1e300]})", "too large"},
      {R"({"do": "carve", "box": [[0, 2, 0], [1, 1, 1]]})", "above its max"},
      {R"({"do": "carve", "box": [[0, 0, 0], [1000, 1000, 1000]]})", "1e+12 voxels"},
      {R"({"do": "count", "box": [[0, 0, 0], [1000, 1000, 1000]]})", "too large"},
      {R"({"do": "carve", "sphere": [[1000001, 0, 0], 1]})", "outside the world"},
      {R"({"do": "carve", "sphere": [[60, 0, 0], 1]})", "outside the world, which runs from [-50, -10, -50]"},
      {R"({"do": "blast", "at": [0, 0, 0], "radius": -2})", "negative"},
      {R"({"do": "blast", "at": [0, 0, 0], "radius": 500})", "too large"},
      {R"({"do": "blast", "at": [0, 0], "radius": 2})", R"("at" must be three numbers, not [0,0])"},
      {R"({"do": "laser", "from": [0, 0, 0], "direction": [1, 0, 0], "radius": 50})", "radius"},
      {R"({"do": "raycast", "from": [0, 0, 0], "direction": [0, 0, 0]})", R"("direction" must not be zero)"},
      {R"({"do": "camera", "at": [0, 2e6, 0]})", "outside the world"},
      {R"({"do": "player", "walk": [1, 0]})", "no player"},
      {R"({"do": "player", "at": [0, 0, 0], "walk": [1]})", "2 numbers"},
      {R"({"do": "player", "at": [70, 0, 0]})", "outside the world"},
      {body + "[]}", "empty"},
      {body + "[[[0, 0, 0], [1, 1, 1]], [[1, 1, 0], [2, 2, 1]]]}", "not connected"},
      {body + "[[[0, 0, 0], [30, 30, 30]]]}", "the limit is 8000000"},
      {body + R"([[[0, 0, 0], [1, 1, 1]]], "rotation": [0, 0, 0, 0]})", "must not be zero"},
      {R"({"do": "body", "material": "water", "boxes": [[[0, 0, 0], [1, 1, 1]]]})", "must be solid"},
      {R"({"do": "impulse", "body": 9, "impulse": [1, 0, 0]})", "there is no body 9"},
      {R"({"do": "joint", "a": 1, "b": 1, "anchor_a": [0, 0, 0]})", "two different bodies"},
      {R"({"do": "joint", "a": 1, "b": 7, "anchor_a": [0, 0, 0]})", "there is no body 7"},
      {R"({"do": "joint", "a": 0, "b": 1, "anchor_a": [0, 0, 0], "kind": "hinge"})", R"("axis" is missing)"},
      {R"({"do": "joint", "a": 0, "b": 1, "anchor_a": [0, 0, 0], "kind": "bal"})", R"(did you mean "ball"?)"},
      {R"({"do": "rope", "from": [0, 5, 0], "to": [0, 5.2, 0]})", "too short"},
      {R"({"do": "remove", "joint": 3})", "there is no joint 3"},
      {R"({"do": "rewind"})", "no checkpoint"},
      {R"({"do": "set", "friction": 0.1, "gravty": 1})", R"(did you mean "gravity"?)"},
      {R"({"do": "set", "friction": 0.1, "quality": "ultra"})", "one of auto, low, medium, high"},
      {R"({"do": "world", "level": "vally"})", "valley"},
      {R"({"do": "world", "voxel_size": 5})", "0.05 to 2"},
      {R"({"do": "world", "extent": [10, 0, 10]})", "extent"},
      {R"({"do": "world", "materials": "no/such/folder"})", "no/such/folder"}};
  for (const auto& [line, cause] : cases) {
    const Json reply = ask(host, line);
    EXPECT_EQ(reply["ok"], false) << line.substr(0, 200);
    EXPECT_TRUE(reply.value("error", "").contains(cause)) << reply;
    ASSERT_EQ(hash_of(host), before) << line;
  }
}

TEST(Commands, AScriptGoesOnAfterAFailure) {
  Host host(1);
  const auto replies =
      run(host, "{\"do\": \"world\", \"level\": \"void\"}\nnonsense\n{\"do\": \"step\", \"ticks\": 2}", 1);
  EXPECT_EQ(replies.at(2)["tick"], 2);
}

// Enough bodies in contact for every parallel loop to split, with blasts, cuts and a player among them.
std::string busy_script() {
  std::string script = R"({"do": "world", "level": "flat", "seed": 5}
    {"do": "fill", "box": [[-2, 0, -2], [2, 9, 2]], "material": "brick"}
    {"do": "fill", "box": [[-1.7, 0, -1.7], [1.7, 8.7, 1.7]], "material": "air"}
    {"do": "player", "at": [-9, 0, 0.5], "walk": [3, 0]}
  )";
  for_each_cell({IVec3(0), {30, 2, 30}}, [&](const IVec3& cell) {
    script += Message::command("body")
                  .add("boxes", std::vector{DBox{DVec3(0), {0.4, 0.2, 0.3}}})
                  .add("material", "wood")
                  .add("at", DVec3(cell) * 0.45 + DVec3(3 + cell.y * 0.2, 0, -7))
                  .json() +
              "\n";
  });
  return script + R"({"do": "step", "ticks": 25}
    {"do": "blast", "at": [2, 1, 0], "radius": 3}
    {"do": "carve", "box": [[-3, 0, -3], [3, 0.6, 3]]}
    {"do": "step", "ticks": 40}
    {"do": "laser", "from": [-20, 4, 0], "direction": [1, 0.1, 0.05], "radius": 1}
    {"do": "blast", "at": [0, 5, 2], "radius": 2.5}
    {"do": "step", "ticks": 40})";
}

TEST(Determinism, OneScriptGivesOneHashOnAnyThreadsAndSimdTarget) {
  const auto hash_on = [](int threads) {
    Host host(threads);
    run(host, busy_script());
    return hash_of(host);
  };
  const std::string expected = hash_on(1);
  for (const int threads : {2, 8}) EXPECT_EQ(hash_on(threads), expected) << threads;
  for (const std::string& target : simd_targets()) {
    ASSERT_TRUE(use_simd_target(target));
    EXPECT_EQ(hash_on(2), expected) << target;
  }
  ASSERT_TRUE(use_simd_target(""));
}

TEST(Determinism, LookingAroundChangesNothing) {
  const auto hash_with = [](const std::string& looking, int threads) {
    Host host(threads);
    run(host, R"({"do": "world"})");
    const DVec3 ground = host.camera().position - DVec3(0, 2, 0);
    for (int i = 0; i < 3; ++i) {
      run(host, Message::command("blast").add("at", ground + DVec3(i, 0, 0)).add("radius", 2).json() + "\n" + looking);
      run(host, R"({"do": "step", "ticks": 30})");
    }
    return hash_of(host);
  };
  EXPECT_EQ(hash_with("", 1), hash_with(R"({"do": "camera", "at": [900, 0, 0]}
    {"do": "count", "sphere": [[900, 0, 0], 9]}
    {"do": "set", "quality": "low", "time_of_day": 3}
    {"do": "camera", "at": [-900, 0, 0]})",
                                        2));
}

TEST(Determinism, ACutThroughTheAirChangesNothing) {
  Host host(1);
  run(host, R"({"do": "world", "level": "flat"})");
  const std::string before = hash_of(host);
  run(host, R"({"do": "carve", "sphere": [[0, 5, 0], 1]})");
  EXPECT_EQ(hash_of(host), before);
}

TEST(Determinism, EveryKindOfChangeChangesTheHash) {
  Host host(1);
  std::set<std::string> seen;
  for (const char* line :
       {R"({"do": "world", "level": "void"})", R"({"do": "world", "level": "flat", "seed": 1})",
        R"({"do": "world", "level": "flat", "voxel_size": 1})", R"({"do": "world", "level": "flat"})",
        R"({"do": "step", "ticks": 1})", R"({"do": "set", "friction": 0.5})", R"({"do": "set", "spans": true})",
        R"({"do": "fill", "sphere": [[0, 0, 0], 1], "material": "dirt"})",
        R"({"do": "dig", "from": [0, 5, 0], "direction": [0, -1, 0]})",
        R"({"do": "body", "boxes": [[[0, 5, 0], [1, 6, 1]]], "material": "wood"})",
        R"({"do": "player", "at": [4, 0, 0]})", R"({"do": "player", "walk": [1, 0]})"}) {
    run(host, line);
    EXPECT_TRUE(seen.insert(hash_of(host)).second) << line;
  }
}

class EditCounter final : public System {
 public:
  explicit EditCounter(std::size_t& heard) : heard_(heard) {}
  std::string_view name() const override { return "edit_counter"; }
  int version() const override { return 1; }
  void step() override {}
  void notice(std::span<const Change> changes) override { heard_ += changes.size(); }
  void visit(StateVisitor& visitor) override { visitor(heard_); }

 private:
  std::size_t& heard_;
};

TEST(Host, AGameAddsItsOwnSystem) {
  Host host(1);
  ASSERT_TRUE(host.open_world({.level = "flat"}));
  std::size_t heard = 0;
  host.simulation().add_system(std::make_unique<EditCounter>(heard));
  run(host, R"({"do": "carve", "sphere": [[0, 0, 0], 1]})");
  EXPECT_EQ(heard, 4U);
  const std::string before = hash_of(host);
  heard = 0;
  EXPECT_NE(hash_of(host), before);
}

TEST(Host, OnItsThreadItRunsPostedCommandsAndKeepsOldSnapshotsIntact) {
  Host host(1);
  ASSERT_TRUE(host.open_world({.level = "flat"}));
  HostThread thread(host);
  const std::shared_ptr<const Snapshot> first = thread.latest().snapshot;
  thread.post(Message::command("nonsense"));
  thread.post(Message::command("blast").add("at", DVec3(0)).add("radius", 2));
  while (thread.latest().snapshot->bodies.empty()) std::this_thread::yield();
  EXPECT_FALSE(thread.latest().snapshot->edited->empty());
  EXPECT_TRUE(first->edited->empty());
  EXPECT_EQ(thread.take_errors().size(), 1U);
}

}  // namespace
}  // namespace talus::test
