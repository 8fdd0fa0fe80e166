// A small game: a minute in the truck to wreck what you can of the hamlet. It is recorded to wrecker.replay.
// With a script as its argument it runs that instead, and opens no window.

#include <fstream>
#include <iostream>

#include "cab.hpp"
#include "round.hpp"
#include "talus/client/pictures.hpp"
#include "talus/client/sound_layer.hpp"

namespace {

using namespace talus;

constexpr const char* recording = "wrecker.replay";

Result<> play(Host& host) {
  auto client = Window::open("Wrecker", {1280, 720}).and_then([&](std::unique_ptr<Window> window) {
    return Client::open(host, std::move(window));
  });
  TALUS_TRY(client);
  wrecker::Cab cab(**client, recording);
  SoundLayer sound;
  return (*client)->run(std::array<Layer*, 2>{&cab, &sound});
}

Result<> run(const char* script) {
  Host host;
  add_picture_commands(host);  // For `shot` in a script.
  wrecker::add_rules(host);
  for (const char* line : {R"({"do": "set", "time_of_day": 16})", R"({"do": "truck", "at": [2, 0, 4]})",
                           R"({"do": "player", "at": [0, 0, 4]})", R"({"do": "drive", "vehicle": 1, "board": true})"})
    TALUS_TRY(host.execute(line).result());
  TALUS_TRY(host.execute(Message::command("record").add("file", recording)).result());
  TALUS_TRY(host.execute(Message::command("round")).result());
  if (script == nullptr) return play(host);
  std::ifstream lines(script);
  if (!lines) return fail("cannot read {}", script);
  return run_script(host, lines, script, std::cout, std::cerr) == 0 ? Result<>() : fail("a command failed");
}

}  // namespace

int main(int argc, char** argv) {
  const Result<> outcome = run(argc > 1 ? argv[1] : nullptr);
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
  return outcome ? 0 : 1;
}
