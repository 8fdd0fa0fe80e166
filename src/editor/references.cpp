#include "editor/references.hpp"

#include "talus/gen/level.hpp"

namespace talus::editor {
namespace {

std::span<const gen::Json> items_at(const gen::LevelDocument& document, const std::string& pointer) {
  const auto found = document.find(pointer);
  return found ? std::span(found->value->items) : std::span<const gen::Json>();
}

Reference named(const std::string& name) { return {gen::json_quoted(name), name}; }

std::vector<Reference> material_ids(const gen::LevelDocument& document, const Snapshot& world) {
  std::vector<Reference> all;
  const std::vector<gen::Recipe>& recipes = world.level->appearance().recipes;
  for (const gen::Json& material : items_at(document, "/materials")) {
    const gen::Json* id = material.find("id");
    if (id == nullptr || id->number < 0 || id->number >= static_cast<double>(recipes.size())) continue;
    const gen::Recipe& recipe = recipes[static_cast<std::size_t>(id->number)];
    all.push_back(
        {number_json(id->number), title_of(material), recipe.color(recipe.mid_zone.start + recipe.mid_zone.width, 1)});
  }
  return all;
}

std::vector<Reference> named_things(gen::Field::Meaning meaning, const gen::LevelDocument& document) {
  std::vector<Reference> all;
  const bool wants_prefabs = meaning == gen::Field::Meaning::prefab;
  for (std::size_t i = 0; wants_prefabs && i < items_at(document, "/prefabs").size(); ++i) {
    if (const auto name = document.find(format_text("/prefabs/{}/name", i))) all.push_back(named(name->value->text));
  }
  for (const gen::Json& node : items_at(document, "/nodes")) {
    const gen::Json* kind = node.find("kind");
    const gen::Json* table = node.find("table");
    if (wants_prefabs && kind != nullptr && kind->text == "prefab" && node.find("name") != nullptr)
      all.push_back(named(node.find("name")->text));
    for (const gen::Json& row :
         table != nullptr && !wants_prefabs ? std::span(table->items) : std::span<const gen::Json>()) {
      if (!row.items.empty()) all.push_back(named(row.items[0].text));
    }
  }
  return all;
}

}  // namespace

std::optional<std::vector<Reference>> references_for(gen::Field::Meaning meaning, const gen::LevelDocument& document,
                                                     const Snapshot& world) {
  using enum gen::Field::Meaning;
  if (meaning == material_id) return material_ids(document, world);
  if (meaning == prefab || meaning == biome) return named_things(meaning, document);
  if (meaning != physical) return std::nullopt;
  std::vector<Reference> all;
  for (const Material& material : world.palette->materials().all().subspan(1))
    all.emplace_back(named(material.name)).color = material.look.color;
  return all;
}

std::string title_of(const gen::Json& item) {
  const gen::Json* id = item.find("id");
  const gen::Json* verb = item.find("op");
  std::string before = id != nullptr ? number_json(id->number) + ' ' : verb != nullptr ? verb->text + ' ' : "";
  for (const char* key : {"name", "use", "prefab", "marker", "note", "physical", "shape", "type", "kind"}) {
    if (const gen::Json* word = item.find(key); word != nullptr && !word->text.empty()) return before + word->text;
  }
  return before;
}

}  // namespace talus::editor
