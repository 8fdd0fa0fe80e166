#include "visits.hpp"

#include <nlohmann/json.hpp>

#include "console.hpp"
#include "figure_tools.hpp"
#include "staging.hpp"
#include "talus/figure/box_model.hpp"
#include "talus/host/level_draft.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/store/save_file.hpp"

namespace talus {
namespace {

constexpr int sandbox_day_seconds = 120;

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
  session.last_saves = {{1, path}};
  if (const Result<> claimed = host.claim_save(path); claimed) {
    session.places.choose_world(path);
  } else {
    print_warning(format_text("{}; saving to {} instead", claimed.error().message, session.places.world()));
  }
}

// A world that came by a bare `world` or `load`, as from the socket, must not be written over the last one's file.
void follow_world(Host& host, SessionOptions& session) {
  if (std::exchange(session.openings, host.session().openings) == host.session().openings) return;
  session.places = session.places.for_level(host.snapshot()->level_name);
  session.last_saves.clear();
}

// Those of the world that the player is in, who may have come to it through a portal.
SavePlaces present_places(Host& host, SessionOptions& session) {
  follow_world(host, session);
  SavePlaces places = session.places;
  places.enter_world(host.snapshot()->world_number, host.snapshot()->level_name);
  return places;
}

Result<Message> save_world(Host& host, SessionOptions& session, Fields& fields) {
  const bool quick = fields.flag("quick", false);
  TALUS_TRY(fields.check());
  if (host.session().replay) return fail("a recording is being played");
  const SavePlaces places = present_places(host, session);
  places.make_room_for(places.world());
  const auto save = [&](const std::string& path) {
    return execute(host, Message::command("save").add("file", path).add("wait", false));
  };
  if (quick) {
    TALUS_TRY(save(places.quick()));
    session.last_saves[host.snapshot()->world_number] = places.quick();
  }
  // The world's own comes last, so that it is the one that stays claimed.
  TALUS_TRY(save(places.world()));
  return Message().add("file", places.world());
}

// Unless the save is the world's `own`, it goes on in a new file.
Result<Message> load_in_place(Host& host, SessionOptions& session, const std::string& file, bool own) {
  if (const Result<> loaded = execute(host, Message::command("load").add("file", file)); !loaded)
    return fail("{}", cause_of(loaded.error()));
  if (own) session.openings = host.session().openings;
  return Message().add("file", file);
}

Result<Message> quick_load(Host& host, SessionOptions& session, Fields& fields) {
  TALUS_TRY(fields.check());
  const SavePlaces places = present_places(host, session);
  const auto last = session.last_saves.find(host.snapshot()->world_number);
  if (last != session.last_saves.end()) return load_in_place(host, session, last->second, true);
  const std::optional<std::string> file = host.snapshot()->world_number == 1 ? places.latest_save() : std::nullopt;
  if (!file) return Message();
  if (!places.holds(*file) && session.autosave_seconds > 0)
    TALUS_TRY(execute(host, Message::command("save").add("file", places.world())));
  return load_in_place(host, session, *file, places.holds(*file));
}

Result<Message> enter(Host& host, const PlayOptions& first, SessionOptions& session, Fields& fields) {
  const PlayOptions next{.world = {.level = fields.text("level"),
                                   .voxel_size = fields.number("voxel_size", min_voxel_size, max_voxel_size, 0.1),
                                   .seed = fields.seed("seed", 0),
                                   .materials = first.world.materials},
                         .settings = first.settings,
                         .edits = first.edits};
  TALUS_TRY(fields.check());
  if (present_places(host, session).holds(next.world.level))
    return load_in_place(host, session, next.world.level, true);
  const std::shared_ptr<const Snapshot> left = host.snapshot();
  if (left->draft && !left->draft->document.changed().empty())
    return fail("the level has changes that are not saved; save them in the level editor first");
  SessionOptions entered{{first.saves_folder, next.world.level}, session.autosave_seconds};
  const Result<> begun = end_visit(host, session).and_then([&] { return begin_visit(host, next, entered, true); });
  if (!begun) {
    std::ignore = execute(host, Message::command("travel").add("world", left->world_number));
    return std::unexpected(begun.error());
  }
  session = entered;
  return place_player(host, {}).transform([](const Start&) { return Message(); });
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

Result<> begin_visit(Host& host, const PlayOptions& options, SessionOptions& session, bool in_window) {
  const bool is_save = is_stored_file(options.world.level);
  PlayOptions sunlit = options;
  if (in_window && !is_save && !options.edits && !nlohmann::json::parse(options.settings.json()).contains("day_length"))
    sunlit.settings.add("day_length", sandbox_day_seconds);
  const Result<std::optional<DBox>> model = open_scene(host, sunlit);
  TALUS_TRY(model);
  session.openings = host.session().openings;
  if (is_save) adopt_save(host, options.world.level, session);
  if (in_window && *model) TALUS_TRY(host.set_camera(standing_before(**model)));
  if (in_window && !is_save) park_trucks(host);
  return {};
}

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

Result<> end_visit(Host& host, SessionOptions& session) {
  if (session.replay_only) return {};
  if (host.session().replay) TALUS_TRY(execute(host, Message::command("replay").add("stop", true)));
  const Result<> recorded =
      host.session().recording ? execute(host, Message::command("record").add("stop", true)) : Result<>();
  if (session.autosave_seconds == 0) return recorded;
  follow_world(host, session);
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

void add_visit_commands(Host& host, const PlayOptions& first, SessionOptions& session) {
  host.commands().add({"enter",
                       {"level", "voxel_size", "seed"},
                       [&](Fields& fields) { return enter(host, first, session, fields); },
                       CommandKind::query});
  host.commands().add(
      {"save_world", {"quick"}, [&](Fields& fields) { return save_world(host, session, fields); }, CommandKind::query});
  host.commands().add(
      {"quick_load", {}, [&](Fields& fields) { return quick_load(host, session, fields); }, CommandKind::query});
}

}  // namespace talus
