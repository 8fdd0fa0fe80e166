#include "play.hpp"

#include <cerrno>
#include <cstring>

#include "demolition.hpp"
#include "sandbox.hpp"
#include "status_log.hpp"
#include "talus/client/pictures.hpp"
#include "talus/sim/simulation.hpp"
#include "tool_commands.hpp"
#ifdef TALUS_HAS_EDITOR
#include "talus/editor/debug_overlay.hpp"
#endif

namespace talus {
namespace {

constexpr IVec2 window_size{1280, 720};

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Null for no path.
Result<File> open_status_file(const std::string& path) {
  if (path.empty() || path == "-") return File(path.empty() ? nullptr : stdout, std::fflush);
  File file(std::fopen(path.c_str(), "w"), std::fclose);
  if (file == nullptr) return fail("cannot write {}: {}", path, std::strerror(errno));
  return file;
}

Result<> execute(Host& host, const Message& command) {
  if (std::optional<Error> error = host.execute(command).error) return std::unexpected(std::move(*error));
  return {};
}

// The level's start, brought within the world. The player flies where there is nothing to land on.
Start find_start(Host& host) {
  const World& world = host.simulation().world();
  const DBox limits = in_metres(world.limits(), world.voxel_size());
  const DBox inside = limits.grown(-std::min(1.0, min_component(limits.size()) / 2));
  Start start{host.camera()};
  for (const int axis : {0, 2})
    start.eye.position[axis] = glm::clamp(start.eye.position[axis], inside.min[axis], inside.max[axis]);
  start.flying = !host.simulation().raycast(start.eye.position, {0, -1, 0}, tool_range);
  return start;
}

Result<> play_in_window(Host& host, const PlayOptions& options) {
  const Result<File> status_file = open_status_file(options.status_file);
  TALUS_TRY(status_file);
  const Start start = find_start(host);
  const DVec3 feet = start.eye.position - DVec3(0, player_eye_height, 0);
  TALUS_TRY(execute(host, Message::command("player").add("at", feet).add("fly", start.flying)));
  auto client = Window::open("Talus", window_size).and_then([&](std::unique_ptr<Window> window) {
    return Client::open(host, std::move(window));
  });
  TALUS_TRY(client);

  Sandbox sandbox(**client, start, options.world.level);
  std::vector<Layer*> layers{&sandbox};
#ifdef TALUS_HAS_EDITOR
  DebugOverlay overlay(**client);
  layers.push_back(&overlay);
  const auto status = [&] { return sandbox.status().add("overlay", overlay.visible()); };
#else
  const auto status = [&] { return sandbox.status(); };
#endif
  std::optional<StatusLog> log;
  if (*status_file != nullptr) layers.push_back(&log.emplace(**status_file, status));
  return (*client)->run(layers);
}

}  // namespace

Result<> play(const PlayOptions& options) {
  Host host;
  add_picture_commands(host);
  add_tool_commands(host);
  const auto warnings = host.open_world(options.world);
  TALUS_TRY(warnings);
  for (const std::string& warning : *warnings) fmt::print(stderr, "talus: warning: {}\n", warning);
  TALUS_TRY(execute(host, Message::command("set").append(options.settings)));

  const Result<> display = Window::find_display();
  if (display) return play_in_window(host, options);
  fmt::print(stderr, "talus: {}, so picturing a demolition instead\n", display.error().message);
  return picture_demolition(host, options.world).transform([](const std::string& path) { fmt::print("{}\n", path); });
}

}  // namespace talus
