#include "game_host.hpp"
#include "support/scratch_folder.hpp"
#include "ui/save_slot.hpp"

namespace holdout {
namespace {

TEST(SlowGame, TheScriptedPlayerWinsAndTheRunReplays) {
  const test::ScratchFolder folder;
  GameHost game;
  must(game.host, world_command());
  must(game.host, test::on_file("record", folder.file("run.replay")));
  must(game.host, new_game_command());
  bool met_boss = false;
  game.play_until([&] {
    met_boss = met_boss || game.state().clock.boss != 0;
    return game.state().clock.won;
  });
  ASSERT_TRUE(game.state().clock.won) << describe(game.state()).json();
  EXPECT_TRUE(met_boss);
  EXPECT_EQ(game.state().clock.night, 4);
  EXPECT_GT(game.state().score.kills, 200);
  must(game.host, Message::command("record").add("stop", true));
  GameHost replay(2);
  EXPECT_EQ(must(replay.host, test::on_file("verify", folder.file("run.replay")))["hash"], game.hash());

  game.play_until([&] { return game.state().clock.phase == Phase::night; });
  EXPECT_EQ(game.state().clock.night, 4) << "the nights go on after victory";
  EXPECT_FALSE(game.state().clock.celebrating);
}

TEST(Game, APlayerWhoStandsStillDiesAndCanStartAgain) {
  GameHost game;
  must(game.host, world_command());
  must(game.host, new_game_command());
  ASSERT_TRUE(game.wait_until([&] { return game.state().clock.phase == Phase::dead; }, 310));
  EXPECT_EQ(game.state().clock.night, 1);
  EXPECT_EQ(test::refusal(game.host, Message::command("act").add("jump", true)),
            "act: no game is running: \"new_game\" starts one");
  must(game.host, new_game_command());
  EXPECT_EQ(game.state().hero.vitals.health, 100);
  EXPECT_EQ(game.host.simulation().actors().all().size(), game.state().enemies.size());
}

TEST(Game, AtFirstAPlayerCanStandInTheGate) {
  GameHost game;
  must(game.host, world_command());
  must(game.host, new_game_command());
  must(game.host, Message::command("player").add("at", DVec3(0.5, 62, 12.5)));
  EXPECT_EQ(test::refusal(game.host, Message::command("go_on")), "go_on: the game is not won yet");
  game.wait(35);
  EXPECT_EQ(game.state().hero.vitals.health, 100);
  EXPECT_TRUE(game.wait_until([&] { return game.state().hero.vitals.health < 100; }, 60));
}

TEST(SaveSlots, AfterAFirstSaveFailsContinueLoadsTheGameBefore) {
  const test::ScratchFolder folder;
  folder.write("game-1.talus", "");
  SaveSlot slot(folder.path());
  slot.take_new_file();
  slot.save({}, false);
  EXPECT_EQ(slot.latest(), folder.file("game-2.talus"));
  slot.note_failure();
  EXPECT_EQ(slot.latest(), folder.file("game-1.talus"));
}

TEST(Game, SavingAndContinuingInTheNightChangesNothing) {
  const test::ScratchFolder folder;
  GameHost game;
  must(game.host, world_command());
  must(game.host, new_game_command());
  must(game.host, Message::command("call_night"));
  game.play_until([&] { return game.state().score.kills > 12 && game.state().shots.size() > 1; });
  ASSERT_EQ(game.state().clock.phase, Phase::night);
  ASSERT_FALSE(game.state().enemies.empty());
  must(game.host, test::on_file("save", folder.file("night.talus")));
  GameHost continued(2);
  must(continued.host, test::on_file("load", folder.file("night.talus")));
  for (GameHost* each : {&game, &continued}) each->play_until([&] { return each->state().clock.night == 2; });
  EXPECT_EQ(continued.state().clock.offers.size(), 3U);
  EXPECT_EQ(continued.hash(), game.hash());
}

TEST(Game, AnUpgradeIsTakenOnceAtDawn) {
  nlohmann::json rules = built_in_rules();
  rules["waves"].update({{"day", 1}, {"night", 1}, {"at_dusk", {0, 0}}});
  for (nlohmann::json& upgrade : rules["upgrades"]) upgrade["speed"] = 2;
  GameHost game;
  game.start_quietly("flat", DVec3(0), rules);
  const Message choose = Message::command("choose").add("offer", 2);
  EXPECT_EQ(test::refusal(game.host, choose), "choose: no upgrade is on offer");
  ASSERT_TRUE(game.wait_until([&] { return game.state().clock.offers.size() == 3; }, 3));
  must(game.host, choose);
  EXPECT_EQ(game.state().hero.perks.speed, 2);
  EXPECT_EQ(test::refusal(game.host, choose), "choose: no upgrade is on offer");
}

TEST(Rules, AnErrorNamesThePlaceAndTheCause) {
  const auto error_with = [](const char* path, const nlohmann::json& value) {
    nlohmann::json rules = built_in_rules();
    rules[nlohmann::json::json_pointer(path)] = value;
    const Result<Rules> parsed = Rules::parse(rules.dump());
    return parsed ? "" : parsed.error().message;
  };
  EXPECT_EQ(error_with("/hero/health", 50), "");
  EXPECT_EQ(error_with("/enemies/1/health", -1),
            R"(enemies[1]: "health" must be at least 1, and never negative, not -1)");
  EXPECT_EQ(error_with("/enemies/2/weapon", "acdi"), R"(enemies[2]: unknown weapon "acdi" (did you mean "acid"?))");
  EXPECT_EQ(error_with("/weapons/0/damge", 3), R"(weapons[0]: unknown key "damge" (did you mean "damage"?))");
  EXPECT_EQ(error_with("/recipes/0/from", 3), R"(recipes[0]: "from" must be a list of 0 to 16)");
  EXPECT_EQ(error_with("/upgrades", nlohmann::json::array()), R"("upgrades" must be a list of 3 to 256)");
  EXPECT_TRUE(Rules::parse("{\n\"hero\": }").error().message.contains("line 2, column 9"));
}

}  // namespace
}  // namespace holdout
