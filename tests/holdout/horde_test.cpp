#include "game_host.hpp"

namespace holdout {
namespace {

// The hero is at z = -10, and a wall runs along z = 0 to beyond the field's window.
class Siege : public testing::Test, protected GameHost {
 protected:
  Siege() { start_quietly("flat", {0.5, 0, -9.5}); }

  void raise_wall(const char* material) { fill(wall, material); }
  void open_gate(double x) { fill({{x - 1, 0, 0}, {x + 1, 4, 1}}, "air"); }
  // Where it passes the wall.
  DVec3 crossing_of(ActorId enemy) {
    EXPECT_TRUE(wait_until([&] { return feet(enemy).z < 0.5; }, 60));
    const DVec3 crossing = feet(enemy);
    EXPECT_TRUE(wait_until([&] { return state().hero.vitals.health < state().hero.vitals.most; }, 30));
    return crossing;
  }

  static constexpr DBox wall{{-120, 0, 0}, {120, 4, 1}};
  static constexpr int with_a_gate = 238 * 4;
  static constexpr DVec3 outside{0.5, 0, 12.5};
};

TEST_F(Siege, WalkersTakeAnOpenGate) {
  raise_wall("brick");
  open_gate(8);
  EXPECT_NEAR(crossing_of(spawn("walker", outside)).x, 8, 1);
  EXPECT_EQ(count(wall, "brick"), with_a_gate);
}

TEST_F(Siege, WalkersDigWhenThatIsQuicker) {
  raise_wall("planks");
  open_gate(60);
  EXPECT_NEAR(crossing_of(spawn("walker", outside)).x, 0, 3);
  EXPECT_LT(count(wall, "planks"), with_a_gate);
}

TEST_F(Siege, WalkersTurnToABreachThatABlastMakes) {
  raise_wall("metal");
  open_gate(16);
  const ActorId walker = spawn("walker", outside);
  wait(2);
  ASSERT_GT(feet(walker).x, 2);
  must(host, Message::command("blast").add("at", DVec3(-6, 2, 0.5)).add("radius", 2.6).add("power", 500));
  EXPECT_NEAR(crossing_of(walker).x, -6, 3);
}

TEST_F(Siege, CrawlersGoOver) {
  raise_wall("brick");
  open_gate(40);
  const DVec3 crossing = crossing_of(spawn("crawler", outside));
  EXPECT_NEAR(crossing.x, 0, 3);
  EXPECT_GT(crossing.y, 3.9);
  EXPECT_EQ(count(wall, "brick"), with_a_gate);
}

TEST_F(Siege, BatsFlyOver) {
  raise_wall("metal");
  EXPECT_GT(crossing_of(spawn("bat", outside)).y, 3.9);
}

TEST_F(Siege, AcidEatsBlocks) {
  const DBox floor{{-4, -1, -14}, {5, 0, -5}};
  fill(floor, "planks");
  spawn("spitter", {0.5, 0, 0.5});
  EXPECT_TRUE(wait_until([&] { return count(floor, "planks") < 81; }, 30));
  EXPECT_LT(state().hero.vitals.health, state().hero.vitals.most);
}

TEST_F(Siege, TheQueenBulldozesAndBreeds) {
  raise_wall("brick");
  const ActorId queen = spawn("queen", {0.5, 0, 5});
  EXPECT_LT(crossing_of(queen).y, 2.1);
  EXPECT_LT(count(wall, "brick"), 240 * 4 - 8);
  EXPECT_TRUE(wait_until([&] { return state().enemies.size() > 3; }, 7));
}

}  // namespace
}  // namespace holdout
