#include "gen/file/prop_library.hpp"

#include <algorithm>

#include "gen/file/prefab_reader.hpp"
#include "gen/file/recipes.hpp"
#include "talus/core/embedded.hpp"

namespace talus::embedded {
std::span<const EmbeddedFile> prop_files();
}

namespace talus::gen {
namespace {

const Field& library_schema() {
  using namespace field;
  static const Field library =
      object("library",
             {materials_field(), list("prefabs", {0, 256}, prefab_schema(), ""),
              list("classes", {2, 256},
                   object("class",
                          {text("name", ""), list("prefabs", {1, 16}, text("", ""), "One for each variant, in turn"),
                           length("max_voxel", {0, 32}, "0 for props that are only drawn").or_else(0)},
                          ""),
                   "The first stands in for unknown objects, and the second for unknown bulk")},
             "");
  return library;
}

// The class with the longest name that is part of the population's.
Value class_for(const Population& population, const std::vector<Value>& classes) {
  const Value* best = nullptr;
  for (const Value& one : classes) {
    const std::string& name = one["name"].text();
    if (population.spec.name.contains(name) && (best == nullptr || name.size() > (*best)["name"].text().size()))
      best = &one;
  }
  return best != nullptr ? *best : classes[population.bulk ? 1 : 0];
}

}  // namespace

void dress_populations(LevelData& level, Palette& palette, Reading& reading) {
  const auto is_bare = [](const Population& population) { return population.looks.empty(); };
  if (std::ranges::none_of(level.populations, is_bare)) return;
  SourceText source("the built-in props", std::string(embedded::prop_files()[0].contents), reading, level_material_ids);
  const std::optional<Value> library = source.check(source.root(), library_schema());
  if (!library) return;
  SourceFiles no_files;
  const ModelLoader no_models;
  PrefabReader prefabs(level, palette, no_files, no_models);
  for (const Value& prefab : (*library)["prefabs"].items()) prefabs.add(prefab);
  if (!source.ok()) return;

  const std::vector<Value> classes = (*library)["classes"].items();
  std::bitset<material_ids> used;
  for (Population& population : level.populations) {
    if (!is_bare(population)) continue;
    const Value chosen = class_for(population, classes);
    const std::vector<Value> names = chosen["prefabs"].items();
    Population::Look look{.max_voxel = chosen["max_voxel"].number(), .is_solid = chosen["max_voxel"].number() > 0};
    const bool by_variant = population.variants.size() > 1;
    for (std::size_t i = 0; i < (by_variant ? population.variants.size() : names.size()); ++i) {
      if (by_variant) look.starts.push_back(look.models.size());
      for (const Model& model : prefabs.require(names[i % names.size()])->variants) {
        look.models.push_back(&model);
        for (const Op& op : model.ops) used.set(op.material);
      }
    }
    if (population.add_look(look)) continue;
    // Too many or too large to be part of the world, which is no fault of the level's.
    look.is_solid = false;
    TALUS_ASSERT(population.add_look(look).has_value());
  }
  read_recipes((*library)["materials"], level.appearance);
  add_entries((*library)["materials"], used, palette, level);
}

}  // namespace talus::gen
