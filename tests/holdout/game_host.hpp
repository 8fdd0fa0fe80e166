#pragma once

#include "play/bot.hpp"
#include "support/scripted.hpp"

namespace holdout {

using test::must;

/// The built-in rules, to change.
inline nlohmann::json built_in_rules() { return nlohmann::json::parse(embedded::holdout_rules().front().contents); }

/// A host that has the game, with short ways to set a scene.
struct GameHost {
  explicit GameHost(int threads = 1) : host(threads) { add_game(host); }

  /// A game to which no enemy comes by itself, with a hero who is hard to kill.
  void start_quietly(const std::string& level, const DVec3& at, nlohmann::json rules = built_in_rules()) {
    rules["waves"].update({{"at_start", 0}, {"day_most", 0}});
    rules["hero"]["health"] = 10'000;
    must(host, world_command(level));
    must(host, new_game_command(rules.dump()).add("at", at));
  }

  const State& state() { return game_of(host).state(); }
  std::string hash() { return must(host, Message::command("hash"))["hash"]; }
  DVec3 feet() { return host.simulation().player().state()->position; }
  DVec3 feet(ActorId id) { return host.simulation().actors().find(id)->position; }
  int held(std::string_view item) { return state().hero.stock[state().rules->item(item).value()]; }
  double health(ActorId id) { return state().enemy(id) != nullptr ? state().enemy(id)->vitals.health : 0; }
  int count(const DBox& box, const char* material) {
    return must(host, Message::command("count").add(box))["voxels"].value(material, 0);
  }

  void act(const Message& fields) { must(host, Message::command("act").append(fields)); }
  void fill(const DBox& box, const char* material) {
    must(host, Message::command("fill").add(box).add("material", material));
  }
  ActorId spawn(const char* enemy, const DVec3& at) {
    return must(host, Message::command("spawn").add("enemy", enemy).add("at", at))["id"];
  }

  /// Returns whether it came true within the time.
  bool wait_until(const std::function<bool()>& condition, double seconds) {
    for (int tick = 0; tick < seconds * ticks_per_second && !condition(); ++tick) host.step();
    return condition();
  }
  void wait(double seconds) {
    wait_until([] { return false; }, seconds);
  }
  /// With the scripted player, who gives up after half an hour.
  void play_until(const std::function<bool()>& condition) {
    for (int tick = 0; tick < 1800 * ticks_per_second && state().is_running() && !condition(); ++tick)
      play_a_tick(host);
  }

  Host host;
};

}  // namespace holdout
