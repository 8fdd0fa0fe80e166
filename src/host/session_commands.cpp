#include <algorithm>
#include <fstream>
#include <numeric>

#include "host/built_in.hpp"
#include "host/event_log.hpp"
#include "host/session.hpp"
#include "talus/gen/planning.hpp"

namespace talus {
namespace {

constexpr std::int64_t max_ticks = 1'000'000;

Result<Message> open_world(Host& host, Fields& fields) {
  const WorldOptions defaults;
  WorldOptions options{.level = fields.text("level", defaults.level),
                       .voxel_size = fields.number("voxel_size", min_voxel_size, max_voxel_size, defaults.voxel_size),
                       .seed = fields.seed("seed", defaults.seed),
                       .materials = fields.text("materials", defaults.materials)};
  if (fields.has("extent")) options.extent = fields.vector("extent", 2 * world_limit);
  TALUS_TRY(fields.check());
  const auto warnings = host.open_world(options);
  TALUS_TRY(warnings);
  return warnings->empty() ? Message() : Message().add("warnings", *warnings);
}

Result<Message> set(Host& host, Fields& fields) {
  Settings settings = host.settings();
  for (const std::string& name : fields.keys()) {
    const SettingValue value = fields.setting(name);
    TALUS_TRY(fields.check());
    TALUS_TRY(settings.set(name, value));
  }
  host.apply_settings(settings);
  Message reply;
  for (const Settings::Entry& entry : settings.all()) {
    if (entry.definition.whole) {
      reply.add(entry.definition.name, static_cast<std::int64_t>(std::get<double>(entry.value)));
    } else {
      std::visit([&](const auto& value) { reply.add(entry.definition.name, value); }, entry.value);
    }
  }
  return reply;
}

Result<Message> step(Host& host, Fields& fields) {
  const std::int64_t ticks = fields.integer("ticks", 0, max_ticks, 1);
  const bool wants_events = fields.flag("events", false);
  TALUS_TRY(fields.check());
  std::vector<double> times(ticks);
  EventLog log;
  for (double& time : times) {
    const Host::Tick tick = host.step();
    time = tick.ms;
    if (wants_events) log.add(tick.events, host.simulation().tick(), host.simulation().world().palette().materials());
  }
  if (times.empty()) times.push_back(0);
  std::ranges::sort(times);
  return Message()
      .add("tick", host.simulation().tick())
      .add("mean_ms", static_cast<float>(std::reduce(times.begin(), times.end()) / static_cast<double>(times.size())))
      .add("p99_ms", static_cast<float>(times[(times.size() * 99 + 99) / 100 - 1]))
      .add("max_ms", static_cast<float>(times.back()))
      .append(wants_events ? log.fields() : Message());
}

Result<Message> camera(Host& host, Fields& fields) {
  const Viewpoint now = host.camera();
  const Viewpoint next{fields.position("at", now.position), Vec3(fields.direction("look", DVec3(now.look)))};
  TALUS_TRY(fields.check());
  TALUS_TRY(host.set_camera(next));
  return Message().add("at", next.position).add("look", next.look);
}

// What the process holds, where the system says; otherwise what the generated terrain does.
double memory_megabytes(const World& world) {
  std::ifstream status("/proc/self/status");
  for (std::string word; status >> word;) {
    if (double kilobytes = 0; word == "VmRSS:" && status >> kilobytes) return kilobytes / 1024;
  }
  return static_cast<double>(world.generated()->memory_bytes()) / (1024 * 1024);
}

Message status(const Simulation& simulation, const Level& level) {
  const World& world = simulation.world();
  const Activity activity = simulation.activity();
  return Message()
      .add("tick", simulation.tick())
      .add("chunks", world.generated()->size() + world.edited_chunks().size())
      .add("bodies", simulation.physics().body_count())
      .add("awake", simulation.physics().awake_count())
      .add("active_cells", activity.active_cells)
      .add("burning", activity.burning)
      .add("reads_missed", level.planner().reads_missed())
      .add("memory_mb", static_cast<float>(memory_megabytes(world)));
}

Message save_status(const SaveStatus& saves) {
  Message fields;
  if (saves.pending > 0) fields.add("saving", saves.pending);
  return saves.failed > 0 ? fields.add("save_error", saves.error) : fields;
}

void add_checkpoint_commands(Host& host, Session& session) {
  struct Kept {
    Checkpoint checkpoint;
    Settings settings;
    std::weak_ptr<GeneratedChunks> world;
  };
  const auto kept = std::make_shared<std::optional<Kept>>();
  const auto keep = [&host, kept](Fields&) {
    *kept = {host.simulation().checkpoint(), host.settings(), host.simulation().world().generated()};
    return Message().add("tick", host.simulation().tick());
  };
  const auto rewind = [&host, &session, kept](Fields&) -> Result<Message> {
    TALUS_TRY(session.check_live());
    if (!*kept || (*kept)->world.lock() != host.simulation().world().generated())
      return fail("this world has no checkpoint");
    TALUS_TRY(host.simulation().restore((*kept)->checkpoint));
    Settings settings = host.settings();
    for (const auto& [definition, value] : (*kept)->settings.all()) {
      if (definition.simulated) TALUS_ASSERT(settings.set(definition.name, value));
    }
    host.apply_settings(settings);
    session.note_jump();
    return Message().add("tick", host.simulation().tick());
  };
  host.commands().add({"checkpoint", {}, keep, CommandKind::query});
  host.commands().add({"rewind", {}, rewind, CommandKind::query});
}

}  // namespace

void add_session_commands(Host& host, Session& session) {
  using enum CommandKind;
  add_checkpoint_commands(host, session);
  CommandRegistry& commands = host.commands();
  commands.add({"world",
                {"level", "voxel_size", "seed", "extent", "materials"},
                std::bind_front(open_world, std::ref(host)),
                query});
  commands.add({.name = "set", .run = std::bind_front(set, std::ref(host)), .kind = control, .any_fields = true});
  commands.add({"step", {"ticks", "events"}, std::bind_front(step, std::ref(host)), query});
  commands.add({"camera", {"at", "look"}, std::bind_front(camera, std::ref(host)), control});
  commands.add({"status",
                {},
                [&host, &session](Fields&) {
                  return status(host.simulation(), *host.level())
                      .add("world", session.others().present_number())
                      .add("pool_full", host.pool_full().load())
                      .append(save_status(host.session().saves));
                },
                query});
  commands.add(
      {"hash", {}, [&host](Fields&) { return Message().add("hash", format_text("{:016x}", host.hash())); }, query});
}

}  // namespace talus
