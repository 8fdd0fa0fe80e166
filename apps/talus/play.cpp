#include "play.hpp"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <thread>

#include <nlohmann/json.hpp>

#include "console.hpp"
#include "demolition.hpp"
#include "figure_tools.hpp"
#include "level_tools.hpp"
#include "live_reload.hpp"
#include "sandbox.hpp"
#include "staging.hpp"
#include "status_log.hpp"
#include "talus/client/pictures.hpp"
#include "talus/client/quit_on_signal.hpp"
#include "talus/client/sound_layer.hpp"
#include "talus/figure/box_model.hpp"
#include "talus/host/remote.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/store/save_file.hpp"
#include "tool_commands.hpp"
#ifdef TALUS_HAS_EDITOR
#include "talus/editor/debug_overlay.hpp"
#include "talus/editor/editors.hpp"
#endif

namespace talus {
namespace {

constexpr IVec2 window_size{1280, 720};
constexpr int sandbox_day_seconds = 120;

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

// Null for no path.
Result<File> open_status_file(const std::string& path) {
  if (path.empty() || path == "-") return File(path.empty() ? nullptr : stdout, std::fflush);
  File file(std::fopen(path.c_str(), "w"), std::fclose);
  if (file == nullptr) return fail("cannot write {}: {}", path, std::strerror(errno));
  return file;
}

Result<> execute(Host& host, const Message& command) { return host.execute(command).result(); }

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

// A save's own player stays as it is, unless `camera` says where to be.
Result<Start> place_player(Host& host, const Message& camera) {
  TALUS_TRY(execute(host, Message::command("camera").append(camera)));
  const bool is_placed = nlohmann::json::parse(camera.json()).contains("at");
  if (const auto& player = host.simulation().player().state(); player && !is_placed)
    return Start{host.camera(), player->flying};
  Start start = find_start(host);
  if (is_placed && !host.simulation().raycast(start.eye.position, {0, -1, 0}, 2 * player_eye_height))
    start.flying = true;
  const DVec3 feet = start.eye.position - DVec3(0, player_eye_height, 0);
  TALUS_TRY(execute(host, Message::command("player").add("at", feet).add("fly", start.flying)));
  return start;
}

Result<> open_save(Host& host, const PlayOptions& options) {
  const std::string& path = options.world.level;
  if (options.describes_world) return fail("{} is a save, which has its own scale, seed, extent and materials", path);
  const Reply reply = host.execute(Message::command("load").add("file", path).add("recover", options.recover));
  if (reply.error && reply.error->message.contains("damaged") && !options.recover)
    return fail("{}; --recover loads what is sound", reply.error->message);
  TALUS_TRY(reply.result());
  const nlohmann::json fields = nlohmann::json::parse(reply.json);
  for (const std::string& warning : fields.value("warnings", std::vector<std::string>())) print_warning(warning);
  for (const std::string& lost : fields.value("lost", std::vector<std::string>())) print_warning("lost " + lost);
  return {};
}

void adopt_save(Host& host, const std::string& path, SessionOptions& session) {
  session.opened = path;
  if (const Result<> claimed = host.claim_save(path); claimed) {
    session.places.choose_world(path);
  } else {
    print_warning(format_text("{}; saving to {} instead", claimed.error().message, session.places.world()));
  }
}

Result<> leave(Host& host, const SessionOptions& session) {
  if (session.replay_only) return {};
  if (host.session().replay) TALUS_TRY(execute(host, Message::command("replay").add("stop", true)));
  const Result<> recorded =
      host.session().recording ? execute(host, Message::command("record").add("stop", true)) : Result<>();
  if (session.autosave_seconds == 0) return recorded;
  SavePlaces places = session.places;
  for (int number = 1; number <= host.snapshot()->world_count; ++number) {
    TALUS_TRY(execute(host, Message::command("travel").add("world", number)));
    // One that was only looked into holds nothing of the player's.
    if (number > 1 && !host.simulation().player().state()) continue;
    places.enter_world(number, host.snapshot()->level_name);
    places.make_room_for(places.world());
    TALUS_TRY(execute(host, Message::command("save").add("file", places.world())));
    fmt::print(stderr, "talus: saved {}\n", places.world());
  }
  return recorded;
}

Result<> play_in_window(Host& host, const PlayOptions& options, const SessionOptions& session) {
  const Result<File> status_file = open_status_file(options.status_file);
  TALUS_TRY(status_file);
  if (const std::string& folder = options.explorer.screenshots; !folder.empty()) {
    std::error_code error;
    std::filesystem::create_directories(folder, error);
    if (error) return fail("cannot make the folder {}: {}", folder, error.message());
  }
  const Result<Start> start = session.replay_only ? Start{host.camera()} : place_player(host, options.camera);
  TALUS_TRY(start);
  auto client = Window::open("Talus", window_size).and_then([&](std::unique_ptr<Window> window) {
    return Client::open(host, std::move(window));
  });
  TALUS_TRY(client);

  SoundLayer sound;
  Sandbox sandbox(**client, *start, session.replay_only ? options.replay : options.world.level, session,
                  options.explorer, {options.mario_scale, sound.mixer(), options.hero_builder});
  QuitOnSignal signals(**client);
  LiveReload reload((*client)->host(), sandbox.hud());
  const Result<std::unique_ptr<RemoteControl>> remote =
      options.socket.empty() ? nullptr : RemoteControl::listen(options.socket, (*client)->host());
  TALUS_TRY(remote);
  std::vector<Layer*> layers{&signals, &reload, &sandbox, &sound};
#ifdef TALUS_HAS_EDITOR
  DebugOverlay overlay(**client);
  Editors editors(**client, options.edits ? Editors::Mode::level : Editors::Mode::closed);
  layers.insert(layers.end(), {&editors, &overlay});
  const auto status = [&] {
    return sandbox.status().add("overlay", overlay.visible()).add("editor", editors.status());
  };
#else
  const auto status = [&] { return sandbox.status(); };
#endif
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

Result<std::optional<DBox>> open_scene(Host& host, const PlayOptions& options) {
  std::optional<DBox> model;
  if (is_stored_file(options.world.level)) {
    TALUS_TRY(open_save(host, options));
  } else if (const bool boxes = is_box_model_file(options.world.level); boxes || is_model_file(options.world.level)) {
    const Result<DBox> staged = (boxes ? stage_box_model : stage_model)(host, options);
    TALUS_TRY(staged);
    model = *staged;
  } else {
    TALUS_TRY(host.open_world(options.world).transform(print_warnings));
  }
  return execute(host, Message::command("set").append(options.settings)).transform([&] { return model; });
}

Result<> play(const PlayOptions& options) {
  if (options.edits)
    TALUS_TRY(Window::find_display().and_then([&] { return start_level_if_missing(options.world.level); }));
  Host host;
  add_picture_commands(host);
  add_tool_commands(host);
  SessionOptions session{.places = {options.saves_folder, options.world.level},
                         .autosave_seconds = options.autosave_seconds,
                         .replay_only = !options.replay.empty()};
  std::optional<DBox> model;
  if (session.replay_only) {
    TALUS_TRY(execute(host, Message::command("replay").add("file", options.replay)));
  } else {
    PlayOptions sunlit = options;
    if (!is_stored_file(options.world.level) &&
        !nlohmann::json::parse(options.settings.json()).contains("day_length") && !options.edits &&
        Window::find_display())
      sunlit.settings.add("day_length", sandbox_day_seconds);
    TALUS_TRY(open_scene(host, sunlit).transform([&](const std::optional<DBox>& box) { model = box; }));
    if (is_stored_file(options.world.level)) adopt_save(host, options.world.level, session);
  }

  const Result<> display = Window::find_display();
  if (display) {
    if (model) host.set_camera(standing_before(*model));
    if (!session.replay_only && session.opened.empty()) park_trucks(host);
    const Result<> played = play_in_window(host, options, session);
    // A world that was played in is saved even if the window has failed.
    const Result<> left = played || host.simulation().tick() > 0 ? leave(host, session) : played;
    return played ? left : played;
  }
  if (session.replay_only) return fail("{}; --verify needs none", display.error().message);
  if (!options.socket.empty()) return serve_without_window(host, options.socket);
  fmt::print(stderr, "talus: {}, so picturing a demolition instead\n", display.error().message);
  return picture_demolition(host, options.world).transform([](const std::string& path) { fmt::print("{}\n", path); });
}

}  // namespace talus
