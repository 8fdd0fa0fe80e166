#include <CLI/CLI.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "play/game.hpp"
#include "scene/night_pictures.hpp"
#include "talus/client/pictures.hpp"
#include "talus/core/files.hpp"
#include "talus/platform/window.hpp"
#include "talus/store/save_folder.hpp"
#include "window.hpp"

namespace holdout {
namespace {

enum ExitStatus { success = 0, bad_input = 1, bad_usage = 2 };

struct Arguments {
  Options options;
  std::string rules_file;
  std::string script;
  std::string record;
  std::optional<std::string> save;
};

Result<> run_commands(Host& host, const std::string& script) {
  std::ifstream file(script);
  file.peek();  // A folder opens, and fails only when it is read.
  if (script != "-" && file.fail()) return fail("cannot read {}", script);
  const int failed = run_script(host, script == "-" ? std::cin : file, script, std::cout, std::cerr);
  return failed == 0 ? Result<>() : fail("{} {} failed", failed, failed == 1 ? "command" : "commands");
}

Result<> play(Host& host, Arguments& arguments) {
  Options& options = arguments.options;
  if (!arguments.script.empty()) {
    if (arguments.save) TALUS_TRY(host.execute(Message::command("load").add("file", *arguments.save)).result());
    return run_commands(host, arguments.script);
  }
  if (!options.pictures.empty()) return picture_a_game(host, options, true);
  const Result<> display = Window::find_display();
  if (display) return play_in_window(host, options, arguments.save);
  if (arguments.save) return fail("{}, so {} cannot be played", display.error().message, *arguments.save);
  fmt::print(stderr, "holdout: {}, so picturing a scripted night instead\n", display.error().message);
  options.pictures = options.saves + "/pictures";
  return picture_a_game(host, options, false);
}

Result<> run(Arguments& arguments) {
  if (!arguments.rules_file.empty()) {
    Result<std::string> text = read_file(arguments.rules_file, Rules::max_bytes);
    TALUS_TRY(text);
    if (const Result<Rules> rules = Rules::parse(*text); !rules)
      return fail("{}: {}", arguments.rules_file, rules.error().message);
    arguments.options.rules = std::move(*text);
  }
  Host host;
  add_picture_commands(host);
  add_game(host);
  TALUS_TRY(host.execute(world_command("isle", arguments.options.seed)).result());
  if (!arguments.record.empty())
    TALUS_TRY(host.execute(Message::command("record").add("file", arguments.record)).result());
  const Result<> played = play(host, arguments);
  const Result<> recorded =
      host.session().recording ? host.execute(Message::command("record").add("stop", true)).result() : Result<>();
  return played ? recorded : played;
}

int run_program(int argc, char** argv) {
  Arguments arguments{{.saves = user_data_folder("holdout")}};
  Options& options = arguments.options;
  std::string status;
  CLI::App app("Holdout: survive three nights on an island where everything breaks.", "holdout");
  app.set_version_flag("--version", "holdout " TALUS_VERSION);
  app.add_option("save", arguments.save, "The game that Continue loads, in place of the latest")->type_name("FILE");
  app.add_option("--seed", options.seed, "Picks the island");
  app.add_option("--saves", options.saves, "The folder of saved games")->type_name("FOLDER");
  app.add_option("--record", arguments.record, "Records the play")->type_name("FILE");
  app.add_option("--status", status, "Prints a line of JSON ten times a second")->check(CLI::IsMember({"-"}));
  auto* rules = app.add_option("--rules", arguments.rules_file, "Rules for new games, in place of the built-in ones")
                    ->type_name("FILE");
  auto* pictures = app.add_option("--pictures", options.pictures, "Pictures a scripted game, with no window")
                       ->type_name("FOLDER")
                       ->excludes(rules);
  app.add_option("--height", options.picture_height, "Of those pictures, in pixels")->check(CLI::Range(9, 4320));
  app.add_option("--run", arguments.script, "Runs commands on the isle, with no window; - is standard input")
      ->type_name("SCRIPT")
      ->excludes(rules, pictures);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? success : bad_usage;
  }
  options.status = !status.empty();
  const Result<> outcome = run(arguments);
  if (!outcome) fmt::print(stderr, "holdout: {}\n", outcome.error().message);
  return outcome ? success : bad_input;
}

}  // namespace
}  // namespace holdout

int main(int argc, char** argv) { return holdout::run_program(argc, argv); }
