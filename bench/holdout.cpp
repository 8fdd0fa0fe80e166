#include <nlohmann/json.hpp>

#include "play/game.hpp"
#include "suites.hpp"
#include "support/plain_dijkstra.hpp"

namespace talus::bench {
namespace {

// One search of the whole window around the castle, for a walker. Both sides have the same graph ready made.
Result<Measurement> measure_field() {
  Host host(1);
  TALUS_TRY(host.execute(holdout::world_command()).result());
  const DVec3 goal(0.5, 62, 0.5);
  NavGrid grid;
  const double reading_ms = time_ms([&] { grid.follow(host.simulation().world(), goal); });
  FlowField field({.speed = 2.8, .digging = 1.75});
  int turn = 0;
  std::vector<std::uint16_t> costs;
  // A field whose goal has not moved does nothing.
  Measurement result = compare([&] { field.lead_to(grid, goal + DVec3(++turn % 2, 0, 0)); },
                               [&] { test::plain_dijkstra(field.search(), costs); });
  test::plain_dijkstra(field.search(), costs);
  if (costs != field.search().costs) return fail("the two found different costs");
  result.detail = format_text(
      "{} places; generating and reading the window took {:.0f} ms",
      std::ranges::count_if(costs, [](int cost) { return cost != FlowField::Search::impassable; }), reading_ms);
  return result;
}

// The enemies of a night close in on a hero who runs rings in the courtyard and cannot die.
class Onslaught {
 public:
  explicit Onslaught(int count) {
    nlohmann::json rules = nlohmann::json::parse(embedded::holdout_rules().front().contents);
    rules["waves"].update({{"at_start", 0}, {"day_most", 0}});
    rules["hero"]["health"] = 100'000;
    holdout::add_game(host_);
    run(holdout::world_command());
    run(holdout::new_game_command(rules.dump()));
    constexpr std::array mix{"walker", "crawler", "walker", "bat",    "spitter",
                             "walker", "crawler", "brute",  "walker", "bat"};
    Random random(1);
    for (int i = 0; i < count; ++i) {
      const Vec3 away = glm::angleAxis(random.between(0, 6.283F), Vec3(0, 1, 0)) * Vec3(1, 0, 0);
      const DVec3 at = DVec3(away * random.between(26, 42)) + DVec3(0, 66, 0);
      run(Message::command("spawn").add("enemy", mix[i % mix.size()]).add("at", at));
    }
    run_a_second();
  }

  void run_a_second() {
    way_ = {-way_.y, way_.x};
    run(Message::command("act").add("move", way_));
    for (int tick = 0; tick < ticks_per_second; ++tick) host_.step();
  }
  std::size_t enemies() { return holdout::game_of(host_).state().enemies.size(); }

 private:
  void run(const Message& command) { TALUS_ASSERT(host_.execute(command).result()); }

  Host host_{1};
  DVec2 way_{1, 0};
};

Result<Measurement> measure_horde() {
  constexpr int seconds = 30;
  Onslaught many(500);
  Onslaught few(50);
  double many_ms = 0;
  double few_ms = 0;
  for (int second = 0; second < seconds; ++second) {
    many_ms += time_ms([&] { many.run_a_second(); });
    few_ms += time_ms([&] { few.run_a_second(); });
  }
  return Measurement{.ours_ms = many_ms / (seconds * ticks_per_second),
                     .detail = format_text("a tick with 500 costs {:.1f} times one with 50; {} and {} are left",
                                           many_ms / few_ms, many.enemies(), few.enemies())};
}

}  // namespace

void add_holdout_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"nav/field", "plain Dijkstra", measure_field});
  benchmarks.push_back({"holdout/horde", "", measure_horde});
}

}  // namespace talus::bench
