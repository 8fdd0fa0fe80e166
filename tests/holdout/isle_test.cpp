#include "game_host.hpp"
#include "talus/gen/level.hpp"

namespace holdout {
namespace {

TEST(Isle, BlowingTheDamFloodsTheSlope) {
  GameHost game;
  game.start_quietly("isle", {-50, 75, -34});
  const auto water_below = [&] {
    const DBox slope{{-100, 55, -36}, {-30, 72, 10}};
    return must(game.host, Message::command("count").add(slope))["fluids"].value("water", 0.0);
  };
  game.wait(2);
  ASSERT_EQ(water_below(), 0);
  game.act(Message().add("slot", 4).add("aim", DVec3(-64, 71, -43)).add("use", true));
  EXPECT_TRUE(game.wait_until([&] { return water_below() > 300; }, 40)) << water_below();
}

TEST(Isle, ATowerWithItsLegsShotOutCrushesWhatIsBeneath) {
  nlohmann::json rules = built_in_rules();
  rules["enemies"][0]["speed"] = {0.1, 0.1};
  GameHost game;
  game.start_quietly("isle", {36, 62, 26}, rules);
  const auto shoot_out = [&](const DVec3& corner) {
    game.act(Message().add("aim", corner + 0.5).add("use", true));
    EXPECT_TRUE(game.wait_until([&] { return game.count({corner, corner + 1.0}, "wood") == 0; }, 10));
    game.act(Message().add("use", false));
  };
  for (const DVec2 leg : {DVec2(34, 36), {37, 36}, {34, 39}}) {
    for (int y = 68; y >= 62; --y) shoot_out(from_map(leg, y));
  }
  const ActorId walker = game.spawn("walker", {34, 62, 36});
  game.wait(1);
  shoot_out({37, 62, 39});
  EXPECT_EQ(game.health(walker), 70);
  EXPECT_TRUE(game.wait_until([&] { return game.health(walker) <= 0; }, 8)) << game.health(walker);
}

TEST(Isle, ItHasSeaAllRoundHighRidgesAndEachKindOfLandmark) {
  GameHost game;
  must(game.host, world_command());
  const Level& level = *game.host.snapshot()->level;
  constexpr int edge = 2560;
  std::vector<DVec3> inland;
  std::vector<DVec3> around;
  for (int z = -edge; z <= edge; z += 16) {
    for (int x = -edge; x <= edge; x += 16)
      (std::max(std::abs(x), std::abs(z)) == edge ? around : inland).emplace_back(x, 0, z);
  }
  EXPECT_NEAR(std::ranges::max(level.grounds(inland)), 490, 20);
  EXPECT_LT(std::ranges::max(level.grounds(around)), 48);
  const std::vector<gen::Marker> landmarks = level.markers(DVec3(0), edge);
  for (const char* kind : {"fort", "village", "watchtower", "reservoir"})
    EXPECT_GT(std::ranges::count(landmarks, kind, &gen::Marker::kind), 8) << kind;
}

}  // namespace
}  // namespace holdout
