#include "support/scripted.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::test {
namespace {

class PlatformMoves : public testing::TestWithParam<double> {
 protected:
  PlatformMoves() {
    must(host, Message::command("world").add("level", "flat").add("voxel_size", GetParam()));
    must(host, R"({"do": "player", "at": [0.5, 0, 0.5]})");
    press(R"("on": true)");
  }

  void press(const std::string& fields) { must(host, R"({"do": "platformer", )" + fields + "}"); }
  void fill(const DBox& box) { must(host, Message::command("fill").add(box).add("material", "stone")); }
  std::string move() { return must(host, Message::command("platformer"))["move"]; }
  const PlayerState& player() { return *host.simulation().player().state(); }
  void wait_for(const std::string& wanted) {
    for (int tick = 0; tick < 240 && move() != wanted; ++tick) host.step();
    ASSERT_EQ(move(), wanted);
  }
  // Returns how high it went.
  double jump(const std::string& expected) {
    const double start = player().position.y;
    press(R"("jump": true)");
    host.step();
    EXPECT_EQ(move(), expected);
    double highest = start;
    for (int tick = 0; tick < 240 && !player().grounded; ++tick, host.step())
      highest = std::max(highest, player().position.y);
    return highest - start;
  }
  void pound_from(const std::string& jump) {
    press(R"("jump": true)");
    must(host, steps(15));
    EXPECT_EQ(move(), jump);
    press(R"("pound": true, "run": [0, 0])");
    const double height = player().position.y;
    must(host, steps(10));
    EXPECT_NEAR(player().position.y, height, 1e-6) << "it hangs first";
    wait_for("pound");
  }

  Host host{1};
};

INSTANTIATE_TEST_SUITE_P(Sizes, PlatformMoves, testing::Values(0.1, 1.0));

TEST_P(PlatformMoves, ItGathersSpeedAndStops) {
  press(R"("run": [3, 0])");
  must(host, steps(3));
  EXPECT_LT(player().velocity.x, 3);
  must(host, steps(20));
  EXPECT_NEAR(player().velocity.x, Platformer::run_speed, 1e-6);
  EXPECT_EQ(move(), "run");
  press(R"("run": [0, 0])");
  wait_for("stand");
}

TEST_P(PlatformMoves, JumpsInARowGoHigherUntilTheRhythmBreaks) {
  press(R"("run": [1, 0])");
  must(host, steps(20));
  EXPECT_NEAR(jump("jump"), Platformer::jump_heights[0], 0.01);
  EXPECT_NEAR(jump("double_jump"), Platformer::jump_heights[1], 0.01);
  EXPECT_NEAR(jump("triple_jump"), Platformer::jump_heights[2], 0.01);
  jump("jump");
  press(R"("run": [0, 0])");
  must(host, steps(30));
  jump("jump");
  jump("double_jump");
  jump("jump");
}

TEST_P(PlatformMoves, ItSlidesDownAWallAndKicksItsWayUpAShaft) {
  fill({{2, 0, -2}, {3, 12, 3}});
  fill({{-2, 0, -2}, {-1, 12, 3}});
  press(R"("run": [1, 0], "jump": true)");
  wait_for("wall_slide");
  must(host, steps(15));
  EXPECT_NEAR(player().velocity.y, -2.3, 0.15);
  for (const int way : {-1, 1, -1, 1}) {
    press(format_text(R"("run": [{}, 0], "jump": true)", way));
    host.step();
    EXPECT_EQ(move(), "wall_kick");
    EXPECT_GT(player().velocity.x * way, 5);
    wait_for("wall_slide");
  }
  EXPECT_GT(player().position.y, 7);
}

TEST_P(PlatformMoves, APoundDigsACrater) {
  pound_from("jump");
  must(host, steps(90));
  EXPECT_TRUE(player().grounded);
  EXPECT_LT(player().position.y, -0.35);
  EXPECT_GT(player().position.y, -1.1);
}

TEST_P(PlatformMoves, APoundBlastsWhenThatIsChosen) {
  press(R"("blasts": true)");
  pound_from("jump");
  EXPECT_EQ(must(host, steps(20).add("events", true))["explosions"].size(), 1U);
}

TEST_P(PlatformMoves, APoundAfterATripleJumpRaisesAMoundAndStandsOnIt) {
  press(R"("run": [1, 0])");
  jump("jump");
  jump("double_jump");
  pound_from("triple_jump");
  must(host, steps(90));
  EXPECT_TRUE(player().grounded);
  EXPECT_NEAR(player().position.y, 1.1, 0.11);
}

TEST_P(PlatformMoves, ItKicksDebrisAndRidesIt) {
  must(host, R"({"do": "body", "boxes": [[[0, 0, 0], [1, 1, 1]]], "material": "leaves", "at": [0, 0, -1]}
{"do": "set", "fracture": false})");
  press(R"("kick": true)");
  must(host, steps(30));
  EXPECT_LT(host.simulation().physics().body(1)->position.z, -4);
  must(
      host,
      R"({"do": "body", "boxes": [[[0, 0, 0], [3, 1, 3]]], "material": "wood", "at": [9, 1, 0], "velocity": [2, 0, 0], "kinematic": true}
{"do": "player", "at": [10, 2, 1]}
{"do": "step", "ticks": 120})");
  EXPECT_LT(glm::distance(player().position, DVec3(14, 2, 1)), 0.1);
}

}  // namespace
}  // namespace talus::test
