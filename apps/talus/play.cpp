#include "play.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <thread>

#include "demolition.hpp"
#include "level_tools.hpp"
#include "live_reload.hpp"
#include "sandbox_bindings.hpp"
#include "sandbox_menu.hpp"
#include "status_log.hpp"
#include "talus/client/pictures.hpp"
#include "talus/client/quit_on_signal.hpp"
#include "talus/client/sound_layer.hpp"
#include "talus/host/remote.hpp"
#include "talus/sim/simulation.hpp"
#include "tool_commands.hpp"
#include "visits.hpp"
#ifdef TALUS_HAS_EDITOR
#include "talus/editor/debug_overlay.hpp"
#include "talus/editor/editors.hpp"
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

Result<> play_in_window(Host& host, const PlayOptions& options, SessionOptions& session) {
  const Result<File> status_file = open_status_file(options.status_file);
  TALUS_TRY(status_file);
  if (const std::string& folder = options.explorer.screenshots; !folder.empty()) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) return fail("cannot make the folder {}: {}", folder, error.message());
  }
  const Result<Start> start = session.replay_only ? Start{host.camera()} : place_player(host, options.camera);
  TALUS_TRY(start);
  add_visit_commands(host, options, session);
  auto client = Window::open("Talus", window_size).and_then([&](std::unique_ptr<Window> window) {
    return Client::open(host, std::move(window));
  });
  TALUS_TRY(client);

  add_sandbox_bindings((*client)->bindings());
  SoundLayer sound;
  Sandbox sandbox(**client, *start, session.replay_only ? options.replay : options.world.level, session,
                  options.explorer, {options.mario_scale, sound.mixer(), options.hero_builder});
  QuitOnSignal signals(**client);
  LiveReload reload((*client)->host(), sandbox.hud());
  const Result<std::unique_ptr<RemoteControl>> remote =
      options.socket.empty() ? nullptr : RemoteControl::listen(options.socket, (*client)->host());
  TALUS_TRY(remote);
#ifdef TALUS_HAS_EDITOR
  Editors editors(**client, options.edits ? Editors::Mode::level : Editors::Mode::closed);
  for (const char* action : {"chunks", "planning"}) editors.let_through(action);
  DebugOverlay overlay(**client);
#endif
  SandboxMenu menu(**client, sandbox, options);
  std::vector<Layer*> layers{&signals, &reload, &sandbox, &sound};
#ifdef TALUS_HAS_EDITOR
  layers.insert(layers.end(), {&editors, &overlay});
  menu.keep_shut_while([&] { return editors.is_open(); });
#endif
  layers.push_back(&menu);
  const auto status = [&] {
    Message fields = sandbox.status().append(menu.status());
#ifdef TALUS_HAS_EDITOR
    fields.add("overlay", overlay.visible()).add("editor", editors.status());
#endif
    return fields;
  };
  std::optional<StatusLog> log;
  if (*status_file != nullptr) layers.push_back(&log.emplace(**status_file, status));
  return (*client)->run(layers);
}

Result<> serve_without_window(Host& host, const std::string& socket) {
  HostThread thread(host);
  const auto remote = RemoteControl::listen(socket, thread);
  TALUS_TRY(remote);
  fmt::print(stderr, "talus: there is no display; serving {} until interrupted\n", socket);
  for (const StopSignals signals; !signals.received();
       std::this_thread::sleep_for(std::chrono::duration<double>(LiveReload::interval_seconds)))
    thread.post_line(Message::command("reload").add("watch", true).json(), [](const Reply&) {});
  return {};
}

}  // namespace

Result<> play(const PlayOptions& options) {
  if (options.edits)
    TALUS_TRY(Window::find_display().and_then([&] { return start_level_if_missing(options.world.level); }));
  Host host;
  add_picture_commands(host);
  add_tool_commands(host);
  SessionOptions session{.places = {options.saves_folder, options.world.level},
                         .autosave_seconds = options.autosave_seconds,
                         .replay_only = !options.replay.empty()};
  if (session.replay_only) {
    TALUS_TRY(host.execute(Message::command("replay").add("file", options.replay)).result());
  } else {
    TALUS_TRY(begin_visit(host, options, session, Window::find_display().has_value()));
  }

  const Result<> display = Window::find_display();
  if (display) {
    const Result<> played = play_in_window(host, options, session);
    // A world that was played in is saved even if the window has failed.
    const Result<> left = played || host.simulation().tick() > 0 ? end_visit(host, session) : played;
    return played ? left : played;
  }
  if (session.replay_only) return fail("{}; --verify needs none", display.error().message);
  if (!options.socket.empty())
    return serve_without_window(host, options.socket).and_then([&] { return end_visit(host, session); });
  fmt::print(stderr, "talus: {}, so picturing a demolition instead\n", display.error().message);
  return picture_demolition(host, options.world).transform([](const std::string& path) { fmt::print("{}\n", path); });
}

}  // namespace talus
