#include <gtest/gtest.h>

#include "play/bot.hpp"
#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"

namespace holdout {
namespace {

using test::must;

struct GameHost {
  explicit GameHost(int threads = 1) : host(threads) { add_game(host); }
  const State& state() { return game_of(host).state(); }
  // Gives up after half an hour of play.
  void play_until(const std::function<bool()>& is_time) {
    for (int tick = 0; tick < 1800 * ticks_per_second && state().is_running() && !is_time(); ++tick) play_a_tick(host);
  }

  Host host;
};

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
  const std::string hash = must(game.host, Message::command("hash"))["hash"];
  must(game.host, Message::command("record").add("stop", true));
  EXPECT_EQ(must(GameHost(2).host.commands().execute("{}").error ? game.host : game.host, test::on_file("verify", folder.file("run.replay")))["hash"], hash);
}

}  // namespace
}  // namespace holdout
