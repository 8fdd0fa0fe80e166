#include "gen/file/level_reader.hpp"

#include <cmath>

#include "gen/changes.hpp"
#include "gen/file/draft.hpp"
#include "gen/file/prop_library.hpp"
#include "gen/file/recipes.hpp"
#include "gen/point/tape_column.hpp"

namespace talus::gen {
namespace {

constexpr double prop_prefetch = 64;  // Metres.
constexpr std::size_t spare_prop_tiles = 1024;

DetailPlan read_detail(const Value& lod) {
  DetailPlan plan{std::ldexp(0.1, lod["max_level"].integer()), lod["top_radius"].integer(), IVec2(lod["top_y"].pair()),
                  lod["split_k"].number()};
  for (const Value& focus : lod["detail"].items())
    plan.foci.push_back({{focus["min"].triple(), focus["max"].triple()}, focus["levels"].integer()});
  return plan;
}

std::optional<Vec3> read_direction(const Value& given, const char* key) {
  if (!given[key].given()) return std::nullopt;
  if (glm::length(given[key].triple()) > 1e-9) return Vec3(glm::normalize(given[key].triple()));
  given[key].refuse(format_text("{} must not be zero", in_quotes(key)));
  return std::nullopt;
}

Atmosphere read_atmosphere(const Value& top, const LevelData& level) {
  const Value given = top["atmosphere"];
  return {.sun = read_direction(top["environment"], "sun_direction"),
          .time_of_day = given["time_of_day"].given() ? std::optional(given["time_of_day"].number()) : std::nullopt,
          .indoors = given["indoors"].given() ? given["indoors"].flag() : level.appearance.roofed,
          .haze_distance = given["haze_distance"].number(),
          .haze_tint = given["haze_tint"].triple(),
          .ambient = given["ambient"].triple(),
          .exposure = given["exposure"].number(),
          .clouds = given["clouds"].number()};
}

void note_boxes(std::span<const WiredNode> nodes, LevelData& level) {
  for (const auto& [kind, value, name, gate, sources] : nodes) {
    if (kind->name != "box") continue;
    const std::string& mode = value["mode"].text();
    const Op box{.mode = mode == "cut" ? OpMode::cut : OpMode::add,
                 .center = value["center"].triple(),
                 .half = value["half"].triple()};
    level.boxes.push_back({.pointer = value.source().pointer_to(value.json()->begin), .local = box});
    // A box in a scope may be only partly there.
    if (!gate.edges || mode == "clip") level.appearance.masses.push_back({box.bounds(), mode == "cut"});
  }
}

StartHints read_start(const Value& given, const LevelData& level) {
  StartHints start{.look = read_direction(given, "look")};
  if (!given["position"].given()) return start;
  start.feet = given["position"].triple();
  if (given["snap_to_terrain"].flag()) start.feet->y += level.ground.height(*start.feet);
  return start;
}

// Props keep out of what any emitter makes, so their layers come after all of those.
void plan_populations(const Value& nodes, LevelData& level) {
  for (Population& population : level.populations) {
    population.spec.dependencies = level.emitters.dependencies(population.obstacle_margin());
    population.spec.spare = spare_prop_tiles;
    population.spec.prefetch = population.extent().empty() ? 0 : prop_prefetch;
    const auto layer = level.planner.add<PropTile>(
        population.spec, [&population, &level](PlanCell& cell) { return population.plant(cell, level); });
    if (!layer)
      return nodes.refuse(format_text("population {}: {}", in_quotes(population.spec.name), layer.error().message));
    population.layer = *layer;
  }
}

// Such as the levels of voxel2, which were made to be smooth.
bool is_only_scenery(const Value& materials) {
  const std::vector<Value> all = materials.items();
  return !all.empty() && std::ranges::none_of(all, [](const Value& material) { return material["physical"].given(); });
}

// By sampling high above anything that has a top. Bounds cannot tell, as they lose track of what a region clips.
bool is_roofed(const LevelData& level) {
  Random random(0);
  std::vector<DVec3> points(512);
  for (DVec3& point : points) point = 1024.0 * DVec3{random.unit(), 200 + random.unit(), random.unit()};
  return std::ranges::min(std::span<const float>(level.solid(points)).first(points.size())) < 0;
}

void build_level(const Value& top, std::uint64_t seed, Palette& palette, const LevelOptions& options,
                 LevelData& level) {
  read_recipes(top["materials"], level.appearance);
  PrefabReader prefabs(level, palette, *options.files, options.load_model);
  for (const Value& prefab : top["prefabs"].items()) {
    if (top.ok()) prefabs.add(prefab);
  }
  const NodeList nodes(top["nodes"], options.kinds != nullptr ? *options.kinds : NodeRegistry::built_in());
  if (!top.ok()) return;
  Draft draft(level, seed, palette, prefabs);
  level.has_sea = top["sea"].given();
  if (level.has_sea) draft.add_water(top["sea"], 1);
  std::bitset<material_ids>& named = top.source().reading().materials;
  const std::bitset<material_ids> named_by_prefabs = std::exchange(named, {});
  draft.run(nodes.nodes());
  level.prefab_materials = named_by_prefabs & ~named;
  named |= named_by_prefabs;
  if (!top.ok()) return;
  draft.finish();
  prefabs.finish_placements(top["placements"]);
  add_entries(top["materials"], std::bitset<material_ids>().set(), palette, level);
  dress_populations(level, palette, top.source().reading());
  plan_populations(top["nodes"], level);
  level.start = read_start(top["start"], level);
  level.start.found = options.start;
  level.appearance.detail = read_detail(top["lod"]);
  level.appearance.roofed = is_roofed(level);
  level.appearance.atmosphere = read_atmosphere(top, level);
  note_boxes(nodes.nodes(), level);
  level.ground_digest = ground_digest(level, *top.json());
  level.appearance.smooth = top["style"].given() ? top["style"].text() == "smooth" : is_only_scenery(top["materials"]);
}

// Calls `read` if the file is what `schema` declares.
Result<> read_file_as(const Field& schema, const std::string& name_or_file, const LevelOptions& options,
                      Reading& reading, const std::function<void(const Value&)>& read) {
  auto text = level_text(name_or_file, *options.files);
  TALUS_TRY(text);
  SourceText source(name_or_file, std::move(*text), reading);
  if (const std::optional<Value> top = source.check(source.root(), schema)) read(*top);
  if (reading.error) return std::unexpected(*reading.error);
  if (options.warnings != nullptr) options.warnings->append_range(reading.warnings);
  return {};
}

}  // namespace

Result<std::unique_ptr<const LevelData>> read_level(const std::string& name_or_file, std::uint64_t seed,
                                                    Palette& palette, const LevelOptions& options) {
  Reading reading;
  auto level = std::make_unique<LevelData>();
  TALUS_TRY(read_file_as(level_schema(), name_or_file, options, reading,
                         [&](const Value& top) { build_level(top, seed, palette, options, *level); }));
  reading.contents(seed);
  level->digest = reading.contents.digest();
  return level;
}

Result<> check_prefab(const std::string& file, Palette& palette, const LevelOptions& options) {
  Reading reading;
  LevelData level;
  PrefabReader prefabs(level, palette, *options.files, options.load_model);
  prefabs.allow_unknown_parts();
  return read_file_as(prefab_schema(), file, options, reading, [&](const Value& prefab) {
    prefab["use"].given() ? prefab["use"].refuse(R"(a prefab's own file cannot be a "use")")
                          : void(prefabs.add(prefab));
  });
}

}  // namespace talus::gen
