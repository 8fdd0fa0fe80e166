#include "scene/night_pictures.hpp"

#include <filesystem>

#include "play/bot.hpp"
#include "scene/viewer.hpp"
#include "talus/client/pictures.hpp"

namespace holdout {
namespace {

class Reporter {
 public:
  Reporter(Host& host, const Options& options) : host_(host), options_(options), photographer_(host) {
    viewer_.camera.turn(-0.5);
  }

  // Plays until a condition holds or the game is lost.
  void play_until(const std::function<bool(const State&)>& is_time) {
    while (game_of(host_).state().is_running() && !is_time(game_of(host_).state())) play_a_tick(host_);
  }

  // Waits for shots to be in the air, for up to so many seconds.
  Result<> picture(const std::string& name, int seconds) {
    const std::uint64_t latest = host_.simulation().tick() + std::uint64_t{ticks_per_second} * seconds;
    play_until([&](const State& state) {
      return host_.simulation().tick() >= latest || (state.shots.size() > 2 && crowd(state) > 4);
    });
    viewer_.camera.jump();
    const Sight sight = viewer_.look(host_.snapshot(), 1, 1);
    const auto shown = std::make_shared<Snapshot>(*sight.world);
    shown->camera = sight.camera;
    const Result<Picture> taken =
        photographer_.take({.size = {options_.picture_height * 16 / 9, options_.picture_height},
                            .snapshot = shown,
                            .figures = sight.figures});
    TALUS_TRY(taken);
    const std::string path = format_text("{}/{}.png", options_.pictures, name);
    TALUS_TRY(write_png(path, taken->image));
    fmt::print("{}\n", path);
    return {};
  }

 private:
  std::ptrdiff_t crowd(const State& state) const {
    Simulation& simulation = host_.simulation();
    return std::ranges::count_if(simulation.actors().in_range(simulation.player().state()->position, 14),
                                 [&](ActorId id) { return state.enemy(id) != nullptr; });
  }

  Host& host_;
  const Options& options_;
  Photographer photographer_;
  Viewer viewer_;
};

}  // namespace

Result<> picture_a_game(Host& host, const Options& options, bool to_the_end) {
  std::error_code error;
  std::filesystem::create_directories(options.pictures, error);
  if (error) return fail("cannot make the folder {}: {}", options.pictures, error.message());
  TALUS_TRY(host.execute(look_command(true)).result());
  TALUS_TRY(host.execute(new_game_command("")).result());
  Reporter reporter(host, options);
  reporter.play_until([](const State& state) { return state.hour() > 17.2; });
  TALUS_TRY(reporter.picture("1-evening", 0));
  reporter.play_until([](const State& state) { return state.hour() > 19; });
  TALUS_TRY(reporter.picture("2-night", 20));
  reporter.play_until([](const State& state) { return state.clock.night > 1; });
  TALUS_TRY(reporter.picture("3-dawn", 1));
  if (!to_the_end) return {};
  reporter.play_until([&](const State& state) {
    const Actor* boss = host.simulation().actors().find(state.clock.boss);
    return state.clock.won ||
           (boss != nullptr && glm::distance(boss->position, host.simulation().player().state()->position) < 15);
  });
  TALUS_TRY(reporter.picture("4-queen", 2));
  reporter.play_until([](const State& state) { return state.clock.won; });
  return reporter.picture("5-victory", 1);
}

}  // namespace holdout
