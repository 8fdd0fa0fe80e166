#include "gen/level_file.hpp"

#include "gen/groves.hpp"
#include "gen/node_table.hpp"
#include "gen/prefab_reader.hpp"
#include "gen/terrain.hpp"

namespace talus::gen {
namespace {

constexpr double eye_height = 1.62;
constexpr Limits any_number{-1e9, 1e9};

using MaterialSet = std::bitset<material_ids>;

// These blocks are for renderers. They are checked, so that a level which opens today stays valid.
void check_view_settings(Fields& top) {
  top.require("lod");
  Fields lod = top.object("lod");
  lod.integer("max_level", {0, 30});
  lod.integer("top_radius", {0, 1e9});
  lod.pair("top_y", any_number);
  lod.number("split_k", any_number);
  lod.number("merge_k", any_number);
  top.object("environment").triple("sun_direction", any_number, DVec3(0));
}

Result<Voxel> read_recipe(Fields& fields, Palette& palette) {
  const std::string type = fields.text("type");
  if (type == "zoned" || type == "canopy") {
    return fail("the type {} belongs to the level format, but Talus does not support it", in_quotes(type));
  }
  const bool coloured = fields.word("type", std::vector<std::string>{"surface", "plain"}) == 0;
  const auto physical = palette.materials().find(fields.text("physical", "stone"));
  TALUS_TRY(physical);
  Look look = palette.materials()[*physical].look;
  if (coloured) {
    look.color = fields.triple("base", any_fraction);
    look.jitter = static_cast<float>(fields.number("jitter", any_fraction, look.jitter));
    look.emission = fields.triple("glow", {0, 1000}, DVec3(look.emission));
    // The format leaves these to a renderer's taste.
    for (const char* key : {"grain", "streaks", "band", "grime", "moss", "detail_fade"}) fields.has(key);
  }
  fields.finish();
  return palette.add(*physical, look);
}

MaterialSet materials_used(const Level& level) {
  MaterialSet used = level.program.materials;
  for (const Prefab& prefab : level.prefabs) {
    for (const Model& model : prefab.variants) {
      for (const Op& op : model.ops) {
        if (op.mode != OpMode::cut && op.stamp == nullptr) used.set(op.material);
      }
    }
  }
  return used;
}

void read_materials(Fields& top, Palette& palette, Level& level) {
  MaterialSet declared;
  const auto assign = [&](const Fields& fields, int id, const Result<Voxel>& voxel) {
    if (!voxel) return fields.refuse(voxel.error().message);
    level.voxels[id + 1] = *voxel;
  };
  for (Fields& fields : top.objects("materials", "material", material_ids)) {
    const int id = fields.integer("id", any_material);
    if (declared[id]) fields.refuse(format_text("duplicate id {}", id));
    declared.set(id);
    assign(fields, id, read_recipe(fields, palette));
  }
  const MaterialSet undeclared = materials_used(level) & ~declared;
  for (int id = 0; id < material_ids; ++id) {
    if (!undeclared[id]) continue;
    assign(top, id,
           palette.materials().find("stone").and_then([&](MaterialId stone) { return palette.add(stone, {}); }));
  }
}

void read_waters(Fields& top, Palette& palette, Level& level) {
  std::vector<Water>& waters = level.program.waters;
  level.has_sea = top.has("sea");
  if (level.has_sea) {
    Fields sea = top.object("sea");
    waters.insert(waters.begin(), {{}, sea.number("level", {-1e5, 1e5}, 0), sea.text("fluid", "water")});
    sea.finish();
  }
  for (int index = 0; index < std::ssize(waters); ++index) {
    const int lake = level.has_sea ? index : index + 1;
    const std::string place = lake == 0 ? "sea" : format_text("lake {}", lake);
    const Result<Voxel> fluid = palette.plain(waters[index].fluid);
    if (!fluid) return top.refuse(format_text("{}: {}", place, fluid.error().message));
    if (!palette.material(*fluid).fluid)
      return top.refuse(format_text("{}: {} is not a fluid", place, in_quotes(waters[index].fluid)));
    auto& entries = level.fluids.emplace_back();
    for (std::uint8_t lack = 0; lack < Condition::full_fill; ++lack) {
      const std::optional<Voxel> known = palette.find(*fluid, {.lack = lack});
      entries[lack] = known ? *known : palette.add_in_condition(*fluid, {.lack = lack}).value_or(*fluid);
    }
  }
}

Viewpoint read_start(Fields fields, const Program& program) {
  const bool placed = fields.has("position");
  DVec3 feet = fields.triple("position", any_position, DVec3(0));
  const DVec3 look = fields.triple("look", any_number, DVec3(0, 0, -1));
  if (glm::length(look) < 1e-9) fields.refuse(R"("look" must not be zero)");
  if (fields.flag("snap_to_terrain", !placed)) feet.y += ground_at(program, {feet.x, feet.z});
  fields.finish();
  return {feet + DVec3(0, eye_height, 0), Vec3(glm::normalize(look))};
}

}  // namespace

Result<std::unique_ptr<const Level>> read_level(std::string_view text, const std::string& path, std::uint64_t seed,
                                                Palette& palette, std::vector<std::string>& warnings,
                                                SourceFiles& files, const ModelLoader& load_model) {
  Reading reading;
  Fields top = Fields::parse(text, path, reading);
  auto level = std::make_unique<Level>();
  level->seed = seed;
  check_view_settings(top);
  PrefabReader prefabs(*level, palette, files, load_model);
  prefabs.read_prefabs(top, path);
  level->program = read_nodes(top, prefabs.names(), seed);
  if (const Result<> groves = check_groves(*level); !groves) top.refuse(groves.error().message);
  prefabs.read_placements(top);
  read_materials(top, palette, *level);
  read_waters(top, palette, *level);
  level->start = read_start(top.object("start"), level->program);
  top.finish();
  if (reading.error) return std::unexpected(*reading.error);
  reading.contents(seed);
  level->digest = reading.contents.digest();
  warnings = std::move(reading.warnings);
  return level;
}

}  // namespace talus::gen
