#include <fstream>

#include "support/scripted.hpp"
#include "talus/gen/level.hpp"
#include "talus/gen/planning.hpp"

namespace talus {
namespace {

using test::must;
using test::refusal;

Message level_command(const std::string& level, double voxel_size = 0.1) {
  return Message::command("world").add("level", level).add("voxel_size", voxel_size);
}

DVec3 point_in(const nlohmann::json& list) {
  return {list[0].get<double>(), list[1].get<double>(), list[2].get<double>()};
}

// The player stands at the start, walks where it looks, and blasts the ground ahead.
void expect_playable(const std::string& level, double voxel_size) {
  SCOPED_TRACE(format_text("{} at {} m", level, voxel_size));
  Host host(2);
  must(host, level_command(level, voxel_size));
  const auto [eye, look, roll] = host.camera();
  const DVec3 feet = eye - DVec3(0, 1.62, 0);
  must(host, Message::command("player").add("at", feet));
  must(host, test::steps(30));
  EXPECT_LT(glm::distance(point_in(must(host, Message::command("player"))["position"]), feet), 0.3);
  must(host, Message::command("player").add("walk", Vec2(look.x, look.z) * 3.0F));
  must(host, test::steps(60));
  const nlohmann::json player = must(host, Message::command("player"));
  EXPECT_GT(glm::distance(point_in(player["position"]), feet), 1.5);
  EXPECT_GT(player["position"][1], feet.y - 4);
  EXPECT_GT(must(host, Message::command("blast").add("at", feet).add("radius", 3))["removed"], 0);
  EXPECT_EQ(must(host, Message::command("status"))["reads_missed"], 0);
}

TEST(ShippedLevels, CanBeWalkedInAndBlastedAtBothVoxelSizes) {
  for (const char* level : {"continent", "arcology", "citadel"}) {
    for (const double size : {0.1, 1.0}) expect_playable(level, size);
  }
}

class PublishedLevels : public testing::Test {
 protected:
  void SetUp() override {
    const char* data = std::getenv("TALUS_TEST_DATA");
    if (data == nullptr) GTEST_SKIP() << "TALUS_TEST_DATA does not name the folder with voxel2's levels";
    folder = format_text("{}/levels/", data);
  }

  std::string folder;
};

TEST_F(PublishedLevels, AgreeWithTheirReferencePoints) {
  std::ifstream lines(folder + "reference.jsonl");
  std::map<std::string, std::vector<nlohmann::json>> by_level;
  for (std::string line; std::getline(lines, line);) {
    const nlohmann::json point = nlohmann::json::parse(line);
    by_level[point["level"]].push_back(point);
  }
  int points = 0;
  for (const auto& [level, expected] : by_level) {
    Host host(1);
    EXPECT_EQ(must(host, level_command(folder + level)).value("warnings", nlohmann::json::array()).size(),
              level == "planet.json" ? 1 : 0)
        << level;
    for (const nlohmann::json& point : expected) {
      const nlohmann::json found =
          must(host, Message::command("sample").add("points", std::vector{point_in(point["at"])}));
      EXPECT_NEAR(found["distances"][0], point["distance"], 0.02) << point;
      EXPECT_EQ(found["materials"][0], point["material"]) << point;
      ++points;
    }
  }
  EXPECT_EQ(points, 320);
}

TEST_F(PublishedLevels, CanBeWalkedInAndBlastedAtBothVoxelSizes) {
  for (const char* level : {"planet.json", "purgatory.json", "megastructure.json", "brutalist.json"}) {
    for (const double size : {0.1, 1.0}) expect_playable(folder + level, size);
  }
}

TEST(LevelCommands, AnswerWithinTheirRadiusNearestFirst) {
  Host host(2);
  must(host, level_command("continent", 1));
  const std::uint64_t hash = host.hash();
  const auto query = [&](const char* name, double radius) {
    return Message::command(name).add("at", DVec3(100, 9000, 0)).add("radius", radius);
  };
  const auto distance = [](const nlohmann::json& at) {
    return glm::length((point_in(at) - DVec3(100, 0, 0)) * DVec3(1, 0, 1));
  };
  const nlohmann::json markers = must(host, query("markers", 1500).add("kind", "ruin"))["markers"];
  ASSERT_GT(markers.size(), 3);
  for (double last = 0; const nlohmann::json& marker : markers) {
    EXPECT_EQ(marker["kind"], "ruin");
    EXPECT_GE(distance(marker["at"]), std::exchange(last, distance(marker["at"])));
    EXPECT_LE(last, 1500);
  }
  const nlohmann::json near = must(host, query("ribbons", 400))["ribbons"];
  const nlohmann::json far = must(host, query("ribbons", 1100))["ribbons"];
  ASSERT_GT(far.size(), near.size());
  EXPECT_TRUE(std::is_permutation(near.begin(), near.end(), far.begin())) << "tiles neither lose nor repeat a piece";
  const nlohmann::json spots = must(host, query("scan", 2000).add("step", 50))["spots"];
  ASSERT_GT(spots.size(), 1);
  EXPECT_GE(spots[0]["score"], spots[1]["score"]);
  EXPECT_LE(distance(spots[0]["at"]), 2000);
  EXPECT_EQ(host.hash(), hash);

  EXPECT_TRUE(refusal(host, query("markers", -1)).contains("radius"));
  EXPECT_TRUE(refusal(host, Message::command("sample").add("points", std::vector{DVec3(0), DVec3(2e6)}))
                  .contains("at index 1"));
  EXPECT_TRUE(refusal(host, Message::command("sample").add("points", std::vector<DVec3>()).add("device", "tpu"))
                  .contains("tpu"));
}

TEST(SlowLevels, AFlightOf5KmMissesNoReadAndKeepsFewCells) {
  for (const char* name : {"continent", "arcology"}) {
    Host host(2);
    must(host, level_command(name));
    const std::shared_ptr<const Level> level = host.level();
    std::array<std::size_t, 2> most{};  // In each half.
    for (int x = 0; x < 5000; x += 20) {
      const DVec3 at(x, level->ground({x, 0.3 * x}) + 1, 0.3 * x);
      EXPECT_TRUE(host.set_camera({at, {1, 0, 0}}));
      host.step();
      level->generate(chunk_of(voxel_at(at, 0.1)), 0);
      std::size_t cells = 0;
      for (const gen::Planner::LayerStatus& layer : level->planner().status()) cells += layer.cells;
      most[x / 2500] = std::max(most[x / 2500], cells);
    }
    EXPECT_EQ(must(host, Message::command("status"))["reads_missed"], 0);
    EXPECT_LT(most[1], most[0] * 3 / 2) << name;
  }
}

}  // namespace
}  // namespace talus
