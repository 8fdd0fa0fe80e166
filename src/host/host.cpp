#include "talus/host/host.hpp"

#include <array>
#include <chrono>

#include "host/built_in.hpp"
#include "talus/core/jobs.hpp"
#include "talus/gen/level.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/streamer.hpp"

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
  settings.define({.name = "time_of_day", .initial = 12.0, .min = 0, .max = 24});
  settings.define({.name = "quality", .initial = std::string("auto"), .choices = {"auto", "low", "medium", "high"}});
  settings.define({.name = "style", .initial = std::string("cubes"), .choices = {"cubes", "smooth"}});
  return settings;
}

Result<WorldDescription> load_world(const WorldOptions& options, std::vector<std::string>* warnings) {
  if (!(options.voxel_size >= min_voxel_size && options.voxel_size <= max_voxel_size)) {
    return fail("the voxel size must be from {} to {} m, not {}", min_voxel_size, max_voxel_size, options.voxel_size);
  }
  for (int axis = 0; axis < 3 && options.extent; ++axis) {
    const double length = (*options.extent)[axis];
    if (!(length >= options.voxel_size && length <= 2 * world_limit)) {
      return fail("each side of the extent must be from one voxel to 2,000 km, not {} m", length);
    }
  }
  auto materials =
      options.materials.empty() ? MaterialTable::built_in() : MaterialTable::from_folder(options.materials);
  TALUS_TRY(materials);
  auto palette = std::make_shared<Palette>(std::move(*materials));
  auto generator = open_level(options.level, *palette, options.voxel_size, options.seed, warnings);
  TALUS_TRY(generator);
  return WorldDescription{std::move(palette), std::move(*generator), options.voxel_size, options.extent};
}

// A world with what the host keeps beside it.
struct OpenWorld {
  OpenWorld(WorldDescription description, JobSystem& jobs)
      : simulation(std::move(description), jobs),
        streamer(simulation.world().generated(), jobs),
        camera(simulation.world().generated()->generator().start()) {}

  void stream() { streamer.update(chunk_of(voxel_at(camera.position, simulation.world().voxel_size()))); }

  Simulation simulation;
  Streamer streamer;
  Viewpoint camera;
};

}  // namespace

struct Host::State {
  explicit State(int threads) : jobs(threads) {}

  // The default world costs nothing to a script that starts with its own.
  OpenWorld& open() {
    if (!world) {
      auto description = load_world({}, nullptr);
      TALUS_ASSERT(description.has_value());
      world = std::make_unique<OpenWorld>(std::move(*description), jobs);
    }
    return *world;
  }

  JobSystem jobs;
  CommandRegistry commands;
  std::shared_ptr<const Settings> settings = std::make_shared<const Settings>(built_in_settings());
  std::unique_ptr<OpenWorld> world;
  double tick_ms = 0;
  std::vector<std::function<void(const Events&)>> watchers;
};

Host::Host(int threads) : state_(std::make_unique<State>(threads)) {
  add_session_commands(*this);
  add_edit_commands(*this);
  add_body_commands(*this);
  add_joint_commands(*this);
  add_query_commands(*this);
}

Host::~Host() = default;

Result<std::vector<std::string>> Host::open_world(const WorldOptions& options) {
  std::vector<std::string> warnings;
  auto description = load_world(options, &warnings);
  TALUS_TRY(description);
  state_->world = std::make_unique<OpenWorld>(std::move(*description), state_->jobs);
  Settings defaults = settings();
  defaults.reset();
  apply_settings(defaults);
  return warnings;
}

Reply Host::execute(std::string_view line) {
  Reply reply = state_->commands.execute(line);
  if (state_->world) state_->world->stream();
  return reply;
}

Host::Tick Host::step() {
  OpenWorld& world = state_->open();
  const auto start = std::chrono::steady_clock::now();
  const Events& events = world.simulation.step();
  state_->tick_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  world.stream();
  for (const auto& watcher : state_->watchers) watcher(events);
  return {events, state_->tick_ms};
}

void Host::watch(std::function<void(const Events&)> watcher) { state_->watchers.push_back(std::move(watcher)); }

Simulation& Host::simulation() { return state_->open().simulation; }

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
  simulation().physics().configure(physics);
  state_->settings = std::make_shared<const Settings>(settings);
}

Viewpoint Host::camera() { return state_->open().camera; }

void Host::set_camera(const Viewpoint& camera) { state_->open().camera = camera; }

std::shared_ptr<const Snapshot> Host::snapshot() {
  Simulation& source = simulation();
  const World& world = source.world();
  auto snapshot = std::make_shared<Snapshot>(Snapshot{.tick = source.tick(),
                                                      .voxel_size = world.voxel_size(),
                                                      .palette = world.shared_palette(),
                                                      .generated = world.generated(),
                                                      .edited = world.share_edited_chunks(),
                                                      .player = source.player().state(),
                                                      .camera = camera(),
                                                      .settings = state_->settings,
                                                      .tick_ms = state_->tick_ms});
  snapshot->bodies.reserve(source.physics().body_count());
  for (const BodyState& body : source.physics().bodies()) {
    snapshot->bodies.push_back({world.volumes().at(body.id), body.previous, body.local_centre, body.asleep});
  }
  return snapshot;
}

}  // namespace talus
