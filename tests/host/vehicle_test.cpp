#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::test {
namespace {

class Trucks : public testing::Test {
 protected:
  void park(double size = 0.1) {
    must(host, Message::command("world").add("level", "flat").add("voxel_size", size));
    must(host, R"({"do": "truck", "at": [0, 0, 0], "heading": [1, 0]})");
  }
  void fill(const DBox& box, const char* material) {
    must(host, Message::command("fill").add(box).add("material", material));
  }
  nlohmann::json drive(const std::string& fields, double seconds = 0) {
    must(host, R"({"do": "drive", "vehicle": 1, )" + fields + "}");
    must(host, steps(static_cast<int>(seconds * ticks_per_second)));
    return must(host, Message::command("vehicles"))["vehicles"][0];
  }
  BodyState body() { return host.simulation().physics().body(host.simulation().vehicles().all()[0].body).value(); }
  double uprightness() { return (body().rotation * Vec3(0, 1, 0)).y; }

  Host host{1};
};

TEST_F(Trucks, OneStandsOnItsSpringsSleepsDrivesTurnsAndBrakesAtEverySize) {
  for (const double size : {0.05, 0.1, 0.25, 0.5, 1.0}) {
    SCOPED_TRACE(size);
    park(size);
    EXPECT_EQ(drive(R"("throttle": 0)", 4)["touching"], 4);
    EXPECT_TRUE(body().asleep);
    EXPECT_EQ(host.simulation().physics().body_count(), 1U);
    EXPECT_GT(drive(R"("throttle": 1)", 2)["speed"], 9);
    EXPECT_GT(drive(R"("steer": 1)", 1.5)["heading"][2], 0.3) << "heading along x, z is to the right";
    EXPECT_GT(uprightness(), 0.95);
    EXPECT_NEAR(drive(R"("brake": true, "throttle": 0)", 3)["speed"], 0, 0.05);
    EXPECT_LT(drive(R"("brake": false, "throttle": -1, "steer": 0)", 1)["speed"], -3);
  }
}

TEST_F(Trucks, OneClimbsAHillAndHoldsItsPlaceOnIt) {
  park();
  for (int step = 0; step < 60; ++step) fill({{5 + 0.3 * step, 0.1 * step, -3}, {60, 0.1 * (step + 1), 3}}, "dirt");
  const std::int64_t voxels = body().voxels;
  drive(R"("throttle": 0.7)", 2.2);
  drive(R"("throttle": 0)", 3);
  const DVec3 halfway = body().position;
  EXPECT_TRUE(halfway.y > 2 && halfway.y < 6) << halfway.y;
  drive(R"("throttle": 0)", 3);
  EXPECT_LT(glm::distance(body().position, halfway), 0.05);
  drive(R"("throttle": 1)", 3.5);
  EXPECT_GT(body().position.y, 6.5);
  EXPECT_EQ(body().voxels, voxels);
}

TEST_F(Trucks, OneGoesThroughAPlankWallAndIsDentedByAStoneOne) {
  park();
  const DBox wall{{14, 0, -5}, {14.2, 3.5, 5}};
  fill(wall, "planks");
  fill({{90, 0, -9}, {93, 4, 9}}, "stone");
  const std::int64_t voxels = body().voxels;
  EXPECT_GT(drive(R"("throttle": 1)", 3.5)["speed"], 10);
  EXPECT_GT(body().position.x, 22);
  EXPECT_EQ(body().voxels, voxels);
  const int left = must(host, Message::command("count").add(wall))["voxels"]["planks"];
  EXPECT_TRUE(left > 4500 && left < 6200) << "of 7000, " << left;
  EXPECT_GT(host.simulation().physics().body_count(), 10U) << "splinters";
  drive(R"("throttle": 1)", 5);
  EXPECT_LT(body().position.x, 90);
  EXPECT_LT(body().voxels, voxels);
}

TEST_F(Trucks, AWheelComesOffWithItsWingAndUndoPutsItBack) {
  park();
  must(host, R"({"do": "carve", "sphere": [[1.35, 1, 0.9], 0.4]})");
  EXPECT_EQ(drive(R"("throttle": 0)", 0.5)["wheels"], 3);
  must(host, R"({"do": "undo"})");
  EXPECT_EQ(drive(R"("throttle": 0)", 0.1)["wheels"], 4);
  must(host, R"({"do": "undo"})");
  EXPECT_TRUE(must(host, Message::command("vehicles"))["vehicles"].empty());
  must(host, R"({"do": "redo"})");
  EXPECT_GT(drive(R"("throttle": 1)", 1)["speed"], 4);
}

TEST_F(Trucks, ThePlayerRidesAlongRightsItAndGetsOut) {
  park();
  must(host, R"({"do": "move", "body": 1, "at": [0, 1.5, 0], "rotation": [1, 0, 0, 0]})");
  drive(R"("board": true)", 1);
  drive(R"("upright": true)", 2);
  EXPECT_GT(uprightness(), 0.99);
  drive(R"("throttle": 1)", 2);
  const std::optional<PlayerState>& player = host.simulation().player().state();
  EXPECT_LT(glm::distance(player->position, body().position), 1.5);
  drive(R"("board": false)", 1);
  EXPECT_TRUE(player->grounded && !player->flying);

  drive(R"("board": true)", 1);
  must(host, Message::command("goto").add("at", DVec3(-30, 20, 30)));
  host.step();
  EXPECT_NEAR(player->position.x, -30, 0.01);
}

TEST(TheCast, IsInTheHashAndARefusedCommandLeavesIt) {
  ScratchFolder folder;
  const std::string model = folder.write(
      "a.boxes.json", R"({"parts": [{"boxes": [{"min": [0, 0, 0], "max": [1, 2, 3], "color": "#102030"}]}]})");
  Host host(1);
  must(host, R"({"do": "world", "level": "flat"}
{"do": "player", "at": [9, 0, 0]})");
  for (const std::string& command :
       {std::string(R"({"do": "actor", "at": [5, 0, 5]})"), std::string(R"({"do": "actor", "id": 1, "walk": [1, 0]})"),
        std::string(R"({"do": "room", "box": [[0, 0, 0], [9, 9, 9]]})"),
        std::string(R"({"do": "platformer", "on": true})"), std::string(R"({"do": "platformer", "jump": true})"),
        std::string(R"({"do": "truck", "at": [0, 0, 0]})"), std::string(R"({"do": "drive", "vehicle": 1, "steer": 1})"),
        on_file("scenery", model).add("at", DVec3(1)).json()}) {
    const std::uint64_t before = host.hash();
    must(host, command);
    EXPECT_NE(host.hash(), before) << command;
  }
  const std::uint64_t hash = host.hash();
  for (const auto& [command, cause] : {std::pair(R"({"do": "actor", "id": 2})", "no actor 2"),
                                       {R"({"do": "actor"})", "\"at\" is missing"},
                                       {R"({"do": "actor", "at": [0, 0, 0], "size": [1, 0, 1]})", "each side"},
                                       {R"({"do": "actor", "id": 1, "walk": [2, 0], "face": [0, 0]})", "zero"},
                                       {R"({"do": "actor", "at": [0, 0, 0], "look": "goblim"})", "goblin"},
                                       {R"({"do": "room", "box": [[1, 1, 1], [0, 0, 0]]})", "min below"},
                                       {R"({"do": "platformer", "on": false, "jump": true})", "it is off"},
                                       {R"({"do": "truck", "at": [0, 0, 0], "heading": [0, 0]})", "head some way"},
                                       {R"({"do": "drive", "vehicle": 1, "throttle": 2})", "throttle"},
                                       {R"({"do": "drive", "vehicle": 2})", "no vehicle 2"},
                                       {R"({"do": "scenery", "remove": 2})", "no scenery 2"}}) {
    EXPECT_TRUE(host.execute(command).json.contains(nlohmann::json(cause).dump().substr(1, std::strlen(cause))))
        << command;
    EXPECT_EQ(host.hash(), hash) << command;
  }
  must(host, on_file("save", folder.file("a.talus")));
  std::filesystem::remove(model);
  Host other(1);
  must(other, on_file("load", folder.file("a.talus")));
  for (Host* each : {&host, &other}) must(*each, steps(30));
  EXPECT_EQ(other.hash(), host.hash());
  EXPECT_EQ(other.simulation().scenery().all().size(), 1U);
}

}  // namespace
}  // namespace talus::test
