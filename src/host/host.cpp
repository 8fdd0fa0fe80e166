#include "talus/host/host.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <tuple>

#include "host/built_in.hpp"
#include "host/session.hpp"
#include "host/workshop.hpp"
#include "talus/core/jobs.hpp"
#include "talus/host/cast.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

struct NumberSetting {
  const char* name;
  double PhysicsSettings::* field;
  double min;
  double max;
};

constexpr std::array<NumberSetting, 6> physics_numbers{
    {{"gravity", &PhysicsSettings::gravity, -100, 100},
     {"friction", &PhysicsSettings::friction, 0, 10},
     {"linear_damping", &PhysicsSettings::linear_damping, 0, 10},
     {"angular_damping", &PhysicsSettings::angular_damping, 0, 10},
     {"fracture_sensitivity", &PhysicsSettings::fracture_sensitivity, 0, 10},
     {"blast_power", &PhysicsSettings::blast_power, 0, 10}}};
constexpr std::array<std::pair<const char*, bool PhysicsSettings::*>, 3> physics_flags{
    {{"fracture", &PhysicsSettings::fracture},
     {"spans", &PhysicsSettings::spans},
     {"rubble", &PhysicsSettings::rubble}}};

Settings a_tick_later(Settings settings) {
  const double hours = 24 * tick_seconds / std::max(settings.number("day_length"), tick_seconds);
  const double later = settings.number("time_of_day") + hours;
  TALUS_ASSERT(settings.set("time_of_day", later - 24 * std::floor(later / 24)));
  return settings;
}

Settings built_in_settings() {
  const PhysicsSettings physics;
  Settings settings;
  for (const auto& [name, field, min, max] : physics_numbers) {
    settings.define({.name = name, .initial = physics.*field, .min = min, .max = max, .simulated = true});
  }
  settings.define({.name = "max_bodies",
                   .initial = static_cast<double>(physics.max_bodies),
                   .min = 0,
                   .max = 1e6,
                   .whole = true,
                   .simulated = true});
  for (const auto& [name, field] : physics_flags)
    settings.define({.name = name, .initial = physics.*field, .simulated = true});
  settings.define({.name = "weathering", .initial = true, .simulated = true});
  settings.define({.name = "waterlogging", .initial = false, .simulated = true});
  settings.define(
      {.name = "active_box", .initial = DBox(), .min = -world_limit, .max = world_limit, .simulated = true});
  settings.define({.name = "time_of_day", .initial = 12.0, .min = 0, .max = 24});
  settings.define({.name = "day_length", .initial = 0.0, .max = 86'400});
  settings.define({.name = "quality", .initial = std::string("auto"), .choices = {"auto", "low", "medium", "high"}});
  settings.define({.name = "style", .initial = std::string("auto"), .choices = {"auto", "cubes", "smooth"}});
  settings.define({.name = "terrain_memory", .initial = 640.0, .min = 1, .max = 8192});
  return settings;
}

std::shared_ptr<Snapshot> snapshot_of(OpenWorld& open) {
  Simulation& source = open.simulation;
  const World& world = source.world();
  auto snapshot = std::make_shared<Snapshot>(
      Snapshot{.tick = source.tick(),
               .voxel_size = world.voxel_size(),
               .palette = world.shared_palette(),
               .generated = world.generated(),
               .level = open.level,
               .limits = open.description.extent ? std::optional(world.limits()) : std::nullopt,
               .edited = world.share_edited_chunks(),
               .player = source.player().state(),
               .cast = std::make_shared<const Cast>(cast_of(source)),
               .activity = source.activity(),
               .camera = open.camera,
               .revision = open.revision,
               .draft = open.workshop ? open.workshop->draft() : nullptr,
               .level_name = open.origin->level});
  snapshot->bodies.reserve(source.physics().body_count());
  for (const BodyState& body : source.physics().bodies()) {
    snapshot->bodies.push_back({world.volumes().at(body.id), body.previous, body.local_centre, body.asleep});
  }
  return snapshot;
}

}  // namespace

struct Host::State {
  State(Host& host, int threads) : jobs(threads), session(host, jobs) {}

  OpenWorld& open() { return session.world(); }

  JobSystem jobs;
  CommandRegistry commands;
  std::shared_ptr<const Settings> settings = std::make_shared<const Settings>(built_in_settings());
  Session session;
  Events no_events;
  double tick_ms = 0;
  std::vector<std::function<void(const Events&)>> watchers;
};

Host::Host(int threads) : state_(std::make_unique<State>(*this, threads)) {
  add_session_commands(*this, state_->session);
  add_portal_commands(*this, state_->session);
  add_storage_commands(*this, state_->session);
  add_edit_commands(*this);
  add_body_commands(*this);
  add_joint_commands(*this);
  add_cast_commands(*this);
  add_model_commands(*this);
  add_query_commands(*this);
  add_level_commands(*this);
  add_workshop_commands(*this, state_->session);
  add_brush_commands(*this);
}

// Whoever wants to hear of a failure ends the recording first.
Host::~Host() {
  if (session().recording) std::ignore = state_->session.stop_recording();
}

Result<std::vector<std::string>> Host::open_world(const WorldOptions& options) { return state_->session.open(options); }

SavedGame Host::capture() { return capture_world(state_->open(), settings()); }

Result<std::vector<std::string>> Host::resume(const SavedGame& game) { return state_->session.resume(game); }

Result<> Host::claim_save(const std::string& path) { return state_->session.saves().claim(path); }

SaveStatus Host::finish_saves() { return state_->session.saves().finish(); }

std::map<std::string, std::string>& Host::game_data() { return state_->open().data; }

void Host::add_system(SystemMaker make) { state_->session.add_system(std::move(make)); }

Reply Host::execute(std::string_view line) {
  Session& session = state_->session;
  Reply reply = state_->commands.execute(
      line, [&](const Command& command, Fields& fields) { return session.run(command, fields, line); });
  session.stream();
  return reply;
}

Host::Tick Host::step() {
  const Events* happened = state_->session.step([&]() -> const Events& {
    OpenWorld& world = state_->open();
    const auto start = std::chrono::steady_clock::now();
    std::ignore = world.simulation.set_focus(world.camera.position);
    const Events& events = world.simulation.step();
    state_->tick_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    if (settings().number("day_length") > 0)
      state_->settings = std::make_shared<const Settings>(a_tick_later(settings()));
    if (const Playback* playback = state_->session.playback(); playback != nullptr && playback->verifying())
      return events;
    for (const auto& watcher : state_->watchers) watcher(events);
    return events;
  });
  state_->session.stream();
  return happened != nullptr ? Tick{*happened, state_->tick_ms} : Tick{state_->no_events, 0};
}

void Host::watch(std::function<void(const Events&)> watcher) { state_->watchers.push_back(std::move(watcher)); }

Simulation& Host::simulation() { return state_->open().simulation; }

std::shared_ptr<const Level> Host::level() { return state_->open().level; }

gen::NodeRegistry& Host::node_kinds() { return state_->session.node_kinds(); }

CommandRegistry& Host::commands() { return state_->commands; }

JobSystem& Host::jobs() { return state_->jobs; }

const Settings& Host::settings() const { return *state_->settings; }

void Host::define_setting(Setting setting) {
  auto extended = std::make_shared<Settings>(settings());
  extended->define(std::move(setting));
  state_->settings = std::move(extended);
}

void Host::apply_settings(const Settings& settings) {
  PhysicsSettings physics{.max_bodies = static_cast<std::uint64_t>(settings.number("max_bodies"))};
  for (const NumberSetting& number : physics_numbers) physics.*number.field = settings.number(number.name);
  for (const auto& [name, field] : physics_flags) physics.*field = settings.flag(name);
  const auto is_changed = [&](const Settings::Entry& entry) {
    return entry.definition.simulated && !std::ranges::any_of(state_->settings->all(), [&](const Settings::Entry& old) {
             return old.definition.name == entry.definition.name && old.value == entry.value;
           });
  };
  if (std::ranges::any_of(settings.all(), is_changed)) state_->session.note_unrecorded_change();
  TALUS_ASSERT(simulation().physics().configure(physics));
  simulation().elements().configure(
      {settings.flag("weathering"), settings.flag("waterlogging"), settings.box("active_box")});
  state_->settings = std::make_shared<const Settings>(settings);
}

Viewpoint Host::camera() { return state_->session.camera(); }

Result<> Host::set_camera(const Viewpoint& camera) {
  TALUS_TRY(check_position(camera.position));
  const float length = glm::length(camera.look);
  if (!std::isnormal(length) || !std::isfinite(camera.roll)) return fail("a camera must look some way");
  Viewpoint normal = camera;
  if (std::abs(length - 1) > 1e-6F) normal.look /= length;
  state_->session.set_camera(normal);
  return {};
}

std::uint64_t Host::hash() {
  Hasher hasher;
  simulation().hash(hasher);
  for (const auto& [definition, value] : settings().all()) {
    if (!definition.simulated) continue;
    std::visit([&](const auto& held) { hasher.text(Message().add(definition.name, held).json()); }, value);
  }
  return hasher.digest();
}

SessionStatus Host::session() const { return state_->session.status(); }

std::shared_ptr<const Snapshot> Host::snapshot() {
  const OtherWorlds& others = state_->session.others();
  const auto describe = [&](OpenWorld& world, int number) {
    std::shared_ptr<Snapshot> snapshot = snapshot_of(world);
    snapshot->settings = state_->settings;
    if (game_view_) snapshot->game = game_view_(world.simulation);
    snapshot->tick_ms = state_->tick_ms;
    snapshot->session = session();
    snapshot->world_number = number;
    snapshot->world_count = others.count();
    return snapshot;
  };
  const std::shared_ptr<Snapshot> snapshot = describe(state_->open(), others.present_number());
  const Playback* playback = state_->session.playback();
  if (playback == nullptr && others.portal()) {
    snapshot->portal = others.portal();
    snapshot->beyond = describe(others.beyond(), others.number_beyond());
  }
  // A replay that stands still has no motion to interpolate.
  if (playback != nullptr && !playback->running()) {
    for (BodySnapshot& body : snapshot->bodies) body.previous = body.volume.pose;
    Cast still = *snapshot->cast;
    for (Actor& actor : still.actors) actor.previous = actor.position;
    snapshot->cast = std::make_shared<const Cast>(std::move(still));
    if (snapshot->player) snapshot->player->previous = snapshot->player->position;
  }
  return snapshot;
}

}  // namespace talus
