#include "talus/host/host.hpp"

#include <chrono>

#include "host/built_in.hpp"
#include "talus/core/jobs.hpp"
#include "talus/gen/level.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/streamer.hpp"

namespace talus {
namespace {

Settings built_in_settings() {
  const PhysicsSettings physics;
  Settings settings;
  settings.define({.name = "gravity", .initial = physics.gravity, .min = -100, .max = 100, .simulated = true});
  settings.define({.name = "friction", .initial = physics.friction, .min = 0, .max = 10, .simulated = true});
  settings.define({.name = "max_bodies",
                   .initial = static_cast<double>(physics.max_bodies),
                   .min = 0,
                   .max = 1e6,
                   .whole = true,
                   .simulated = true});
  settings.define({.name = "fracture", .initial = true, .simulated = true});
  settings.define({.name = "spans", .initial = false, .simulated = true});
  settings.define({.name = "rubble", .initial = false, .simulated = true});
  settings.define({.name = "weathering", .initial = true, .simulated = true});
  settings.define({.name = "time_of_day", .initial = 12.0, .min = 0, .max = 24});
  settings.define({.name = "quality", .initial = std::string("auto"), .choices = {"auto", "low", "medium", "high"}});
  settings.define({.name = "style", .initial = std::string("cubes"), .choices = {"cubes", "smooth"}});
  return settings;
}

Result<WorldDescription> load_world(const WorldOptions& options) {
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
  auto generator = open_level(options.level, *palette, options.voxel_size, options.seed);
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
      auto description = load_world({});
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
};

Host::Host(int threads) : state_(std::make_unique<State>(threads)) {
  add_session_commands(*this);
  add_edit_commands(*this);
  add_query_commands(*this);
}

Host::~Host() = default;

Result<> Host::open_world(const WorldOptions& options) {
  auto description = load_world(options);
  TALUS_TRY(description);
  state_->world = std::make_unique<OpenWorld>(std::move(*description), state_->jobs);
  Settings defaults = settings();
  defaults.reset();
  apply_settings(defaults);
  return {};
}

Reply Host::execute(std::string_view line) {
  Reply reply = state_->commands.execute(line);
  if (state_->world) state_->world->stream();
  return reply;
}

double Host::step() {
  OpenWorld& world = state_->open();
  const auto start = std::chrono::steady_clock::now();
  world.simulation.step();
  state_->tick_ms = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  world.stream();
  return state_->tick_ms;
}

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
  simulation().physics().configure({.gravity = settings.number("gravity"),
                                    .friction = settings.number("friction"),
                                    .max_bodies = static_cast<std::size_t>(settings.number("max_bodies"))});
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
