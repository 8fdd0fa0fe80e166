#include "host/open_world.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "talus/gen/registry.hpp"
#include "talus/host/level_models.hpp"

namespace talus {
namespace {

bool has_same_ground(const OpenWorld& world, const SavedGame& game) {
  const Palette& first = *world.description.palette;
  const Palette& saved = *game.simulation.world.palette;
  return *world.origin == *game.origin && first.materials().files() == saved.materials().files() &&
         std::ranges::mismatch(first.entries(), saved.entries()).in1 == first.entries().end();
}

// Without the systems that do not load, and without any cache, which might refer to what is lost.
Checkpoint loadable_part(Simulation& simulation, const Checkpoint& whole, std::vector<std::string>& lost) {
  Checkpoint part{whole.world, whole.tick};
  for (const System* system : simulation.systems()) {
    const auto state = std::ranges::find(whole.systems, system->name(), &SystemState::name);
    if (state == whole.systems.end()) continue;
    part.systems.push_back({state->name, state->version, state->lasting});
    if (const Result<> loaded = simulation.restore(part); !loaded) {
      lost.push_back(loaded.error().message);
      part.systems.pop_back();
    }
  }
  return part;
}

nlohmann::json json_object(const std::string& text) {
  // Copying and printing recurse, so what is deep is left out.
  const auto shallow = [](int depth, nlohmann::json::parse_event_t, const nlohmann::json&) { return depth < 8; };
  nlohmann::json parsed = nlohmann::json::parse(text, shallow, false);
  return parsed.is_object() ? parsed : nlohmann::json::object();
}

}  // namespace

OpenWorld::OpenWorld(std::shared_ptr<const WorldOrigin> from, WorldDescription described, JobSystem& jobs)
    : origin(std::move(from)),
      description(std::move(described)),
      level(std::static_pointer_cast<const Level>(description.generator)),
      simulation(description, jobs),
      streamer(simulation.world().generated(), jobs),
      camera(simulation.world().generated()->generator().start()) {
  description.generated = simulation.world().generated();
}

std::unique_ptr<OpenWorld> WorldMaker::make(std::shared_ptr<const WorldOrigin> origin,
                                            const WorldDescription& description) const {
  auto world = std::make_unique<OpenWorld>(std::move(origin), description, jobs_);
  for (const Host::SystemMaker& system : systems_) world->simulation.add_system(system(world->simulation));
  return world;
}

Result<WorldDescription> WorldMaker::describe(WorldOrigin& origin, bool files_complete, Palette palette,
                                              std::vector<std::string>* warnings,
                                              const std::optional<Viewpoint>& start) const {
  if (!(origin.voxel_size >= min_voxel_size && origin.voxel_size <= max_voxel_size)) {
    return fail("the voxel size must be from {} to {} m, not {}", min_voxel_size, max_voxel_size, origin.voxel_size);
  }
  for (int axis = 0; axis < 3 && origin.extent; ++axis) {
    const double length = (*origin.extent)[axis];
    if (!(length >= origin.voxel_size && length <= 2 * world_limit)) {
      return fail("each side of the extent must be from one voxel to 2,000 km, not {} m", length);
    }
  }
  SourceFiles files{std::move(origin.files), files_complete};
  auto generator = open_level(origin.level, palette, origin.voxel_size, origin.seed,
                              {warnings, &files, level_model_loader(warnings), kinds_.get(), start});
  TALUS_TRY(generator);
  origin.files = std::move(files.contents);
  return WorldDescription{std::make_shared<const Palette>(std::move(palette)), std::move(*generator), origin.voxel_size,
                          origin.extent};
}

gen::NodeRegistry& WorldMaker::node_kinds() {
  if (!kinds_) kinds_ = std::make_shared<gen::NodeRegistry>(gen::NodeRegistry::built_in());
  return *kinds_;
}

WorldMaker::Made WorldMaker::open(const WorldOptions& options, std::vector<std::string>& warnings) const {
  auto materials =
      options.materials.empty() ? MaterialTable::built_in() : MaterialTable::from_folder(options.materials);
  TALUS_TRY(materials);
  WorldOrigin origin{options.level, options.voxel_size, options.seed, options.extent, generator_version};
  const auto description = describe(origin, false, Palette(std::move(*materials)), &warnings);
  TALUS_TRY(description);
  return make(std::make_shared<const WorldOrigin>(std::move(origin)), *description);
}

WorldMaker::Made WorldMaker::resume(const SavedGame& game, const OpenWorld* present, std::vector<std::string>& warnings,
                                    std::vector<std::string>* lost) const {
  if (!game.origin || !game.simulation.world.palette) return fail("it holds no world");
  if (const int version = game.origin->generator_version; version > generator_version) {
    return fail("its ground is from version {} of the generator, which is newer than this program's {}", version,
                generator_version);
  } else if (version < generator_version) {
    warnings.push_back(format_text(
        "its ground is from version {} of the generator, and this is {}: edited chunks are as they were saved, and "
        "untouched ground around them may differ",
        version, generator_version));
  }
  Checkpoint state = game.simulation;
  Result<WorldDescription> description;
  if (present != nullptr && has_same_ground(*present, game)) {
    description = present->description;
  } else {
    WorldOrigin origin = *game.origin;
    description = describe(origin, true, *state.world.palette, nullptr);
    TALUS_TRY(description);
    state.world.palette = description->palette;
  }

  std::unique_ptr<OpenWorld> world = make(game.origin, *description);
  Result<> restored = lost == nullptr || lost->empty() ? world->simulation.restore(state) : fail("part of it is lost");
  if (!restored && lost != nullptr)
    restored =
        world->simulation.restore(loadable_part(make(game.origin, world->description)->simulation, state, *lost));
  TALUS_TRY(restored);

  for (SystemState& saved : state.systems) {
    const auto systems = world->simulation.systems();
    const auto system = std::ranges::find(systems, saved.name, &System::name);
    if (system != systems.end()) continue;
    warnings.push_back(format_text("this program has no system \"{}\", whose state is only kept", saved.name));
    world->foreign_systems.push_back(std::move(saved));
  }
  world->camera = game.camera;
  world->data = game.data;
  world->foreign_records = game.unknown;
  return world;
}

SavedGame capture_world(OpenWorld& world, const Settings& settings) {
  SavedGame game{world.origin, world.simulation.checkpoint(), world.camera, {}, world.data, world.foreign_records};
  std::vector<SystemState>& systems = game.simulation.systems;
  for (const SystemState& foreign : world.foreign_systems) {
    if (!std::ranges::contains(systems, foreign.name, &SystemState::name)) systems.push_back(foreign);
  }
  Message values;
  for (const Settings::Entry& entry : settings.all())
    std::visit([&](const auto& value) { values.add(entry.definition.name, value); }, entry.value);
  nlohmann::json all = json_object(world.foreign_settings);
  all.update(json_object(values.json()));
  game.settings = all.dump();
  return game;
}

Settings saved_settings(Settings settings, const std::string& json, std::string& foreign) {
  settings.reset();
  const nlohmann::json saved = json_object(json);
  nlohmann::json left = nlohmann::json::object();
  for (const auto& item : saved.items()) {
    Fields fields(saved);
    const SettingValue value = fields.setting(item.key());
    if (!fields.check() || !settings.set(item.key(), value)) left[item.key()] = item.value();
  }
  foreign = left.dump();
  return settings;
}

}  // namespace talus
