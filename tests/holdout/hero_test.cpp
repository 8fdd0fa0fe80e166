#include "game_host.hpp"
#include "ui/course.hpp"

namespace holdout {
namespace {

class Hero : public testing::Test, protected GameHost {
 protected:
  Hero() {
    nlohmann::json rules = built_in_rules();
    rules["enemies"].push_back({{"name", "dummy"},
                                {"label", "Dummy"},
                                {"sprite", "ghoul"},
                                {"card", 2},
                                {"health", 1000},
                                {"speed", {0.1, 0.1}},
                                {"size", {0.7, 1.8}}});
    start_quietly("flat", {0.5, 0, 0.5}, rules);
    wait(0.2);
  }

  void use_once(int slot, const Message& target) {
    act(Message().add("slot", slot).add("use", true).append(target));
    act(Message().add("use", false));
    wait(1);
  }
  static Message aiming_at(const DVec3& point) { return Message().add("aim", point); }
  static Message on_top_of(const DVec3& block) { return Message().add("block", block).add("face", up); }
};

TEST_F(Hero, RunsJumpsAndDashes) {
  act(Message().add("move", DVec2(1, 0)));
  wait(1);
  EXPECT_NEAR(feet().x, 0.5 + 6.2, 0.5);
  act(Message().add("move", DVec2(0)).add("jump", true));
  EXPECT_TRUE(wait_until([&] { return feet().y > 1.3; }, 0.5));
  wait(1);
  act(Message().add("dash", true).append(aiming_at(feet() + DVec3(0, 1, 9))));
  wait(0.6);
  EXPECT_NEAR(feet().z, 0.5 + 19 * 0.18, 0.7);
}

TEST_F(Hero, SwimsOutOfAPool) {
  fill({{-3, -4, -3}, {3, 0, 3}}, "water");
  wait(3);
  EXPECT_TRUE(host.simulation().player().state()->swimming);
  act(Message().add("move", DVec2(1, 0)));
  EXPECT_TRUE(wait_until([&] { return feet().x > 4 && feet().y >= 0; }, 8));
}

TEST_F(Hero, EachWeaponHurtsAndUsesItsAmmunition) {
  for (const auto& [slot, item] : {std::pair{2, "shells"}, {3, "rounds"}, {4, "rockets"}, {5, "grenades"}}) {
    const DVec3 place = feet() + glm::angleAxis(1.5 * slot, up) * DVec3(8, 0, 0);
    const ActorId dummy = spawn("dummy", place);
    const int before = held(item);
    use_once(slot, aiming_at(place + up));
    wait(1.5);
    EXPECT_EQ(held(item), before - 1) << item;
    EXPECT_LT(health(dummy), 1000) << item;
  }
}

TEST_F(Hero, BulletsChipBlocks) {
  const DBox block{{5, 1, 0}, {6, 2, 1}};
  fill({{5, 0, 0}, block.max}, "planks");
  use_once(1, aiming_at(block.centre()));
  EXPECT_EQ(count(block, "planks"), 1);
  act(Message().add("use", true));
  EXPECT_TRUE(wait_until([&] { return count(block, "planks") == 0; }, 3));
}

TEST_F(Hero, MinesLootsCraftsAndBuilds) {
  fill({{2, 0, 0}, {3, 1, 1}}, "ore");
  const int metal = held("metal");
  act(on_top_of({2, 0, 0}).add("mine", true));
  ASSERT_TRUE(wait_until([&] { return held("metal") == metal + 2; }, 6));
  act(Message().add("mine", false));
  const Message craft = Message::command("craft").add("item", "turret");
  must(host, craft);
  EXPECT_EQ(held("turret"), 2);
  EXPECT_EQ(held("metal"), metal + 2 - 6);
  EXPECT_EQ(test::refusal(host, craft), "craft: there is not enough to make turret from");

  const int bricks = held("bricks");
  for (const double x : {3, 3, 0, 30}) use_once(7, on_top_of({x, -1, 0}));
  EXPECT_EQ(count({{-1, 0, 0}, {40, 3, 1}}, "brick"), 1) << "not twice, in the hero, or out of reach";
  EXPECT_EQ(held("bricks"), bricks - 1);
}

TEST_F(Hero, ATurretKillsWhatComes) {
  use_once(9, on_top_of({2, -1, 0}));
  const ActorId walker = spawn("walker", {16, 0, 0});
  EXPECT_TRUE(wait_until([&] { return health(walker) <= 0; }, 5));
  EXPECT_EQ(state().score.kills, 1);
}

TEST_F(Hero, ABarrelBurstsIntoFireAndThrowsWhatIsNear) {
  fill({{12, 0, 0}, {13, 1, 1}}, "barrel");
  const ActorId dummy = spawn("dummy", {12.5, 0, 2.5});
  act(aiming_at({12.5, 0.5, 0.5}).add("use", true));
  ASSERT_TRUE(wait_until([&] { return health(dummy) < 1000; }, 6));
  act(Message().add("use", false));
  EXPECT_GT(state().enemy(dummy)->vitals.burning, 0);
  const double after_blast = health(dummy);
  wait(2);
  EXPECT_GT(feet(dummy).z, 6);
  EXPECT_LT(health(dummy), after_blast);
}

TEST(Course, ADragThatOutrunsTheHeroLeavesNoGapAndPassesWhatIsInTheWay) {
  const IVec3 pointed(6, 3, -4);
  const IVec3 boulder(2, 3, 0);
  std::vector<IVec3> laid;
  const auto is_open = [&](const IVec3& cell) { return cell != boulder && !std::ranges::contains(laid, cell); };
  for (IVec3 cell(0, 3, 0); is_open(cell = next_in_course(cell, pointed, is_open));) laid.push_back(cell);
  ASSERT_EQ(laid.size(), 10U);
  EXPECT_EQ(laid.back(), pointed);
  laid.insert(laid.begin() + 2, boulder);
  for (std::size_t i = 1; i < laid.size(); ++i) EXPECT_EQ(glm::distance(DVec3(laid[i]), DVec3(laid[i - 1])), 1) << i;
}

}  // namespace
}  // namespace holdout
