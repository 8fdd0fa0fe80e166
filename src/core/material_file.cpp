#include "core/material_file.hpp"

#include <algorithm>
#include <optional>

#include "talus/core/detail/toml.hpp"

namespace talus {
namespace {

// Reads the keys of one [[material]], keeping the first error.
class TableReader {
 public:
  TableReader(const toml::table& table, std::string_view file) : table_(table), file_(file) {}

  std::string name() {
    const toml::node* node = find("name", true);
    if (node != nullptr) name_ = node->value_or(std::string());
    if (node != nullptr && name_.empty()) reject(*node, "\"name\" must be a string that is not empty");
    if (node != nullptr && name_ == "air") reject(*node, "the name \"air\" is reserved");
    return name_;
  }

  bool flag(const char* key, bool fallback) {
    const toml::node* node = find(key, false);
    if (node == nullptr) return fallback;
    if (!node->is_boolean()) reject(*node, format_text("\"{}\" must be true or false", key));
    return node->value_or(fallback);
  }

  Pattern pattern(const char* key, Pattern fallback) {
    const std::vector<std::string> names{"none",     "bricks", "planks",  "cobbles", "bark",
                                         "shingles", "ore",    "foliage", "turf"};
    const toml::node* node = find(key, false);
    if (node == nullptr) return fallback;
    const std::string word = node->value_or(std::string());
    const auto found = std::ranges::find(names, word);
    if (found != names.end()) return static_cast<Pattern>(found - names.begin());
    std::string all;
    for (const std::string& one : names) all += (all.empty() ? "" : ", ") + one;
    reject(*node, format_text("\"{}\" must be one of {}{}", key, all, suggest(word, names)));
    return fallback;
  }

  // An empty string names none.
  MaterialName other(const char* key, const MaterialName& fallback) {
    const toml::node* node = find(key, false);
    if (node == nullptr) return fallback;
    if (!node->is_string()) reject(*node, format_text("\"{}\" must be the name of a material", key));
    return {node->value_or(std::string())};
  }

  Transformation transformation(const char* into_key, const char* time_key, const Transformation& fallback) {
    return {other(into_key, fallback.into), number(time_key, 0.01, 1e6, fallback.seconds)};
  }

  float number(const char* key, double min, double max, std::optional<float> fallback = {}) {
    const toml::node* node = find(key, !fallback);
    if (node == nullptr) return fallback.value_or(0);
    if (!within(*node, min, max)) reject(*node, format_text("\"{}\" must be a number from {} to {}", key, min, max));
    return static_cast<float>(node->value_or(0.0));
  }

  // Empty if it is absent.
  std::string one_of(const char* key, const std::vector<std::string>& words) {
    const toml::node* node = find(key, false);
    if (node == nullptr) return "";
    std::string word = node->value_or(std::string());
    if (!std::ranges::contains(words, word))
      reject(*node, format_text("unknown {} \"{}\"{}", key, word, suggest(word, words)));
    return word;
  }

  Vec3 color(const char* key, std::optional<Vec3> fallback = {}) {
    const toml::node* node = find(key, !fallback);
    if (node == nullptr) return fallback.value_or(Vec3(0));
    const toml::array* list = node->as_array();
    if (list == nullptr || list->size() != 3 ||
        !std::all_of(list->begin(), list->end(), [](const toml::node& part) { return within(part, 0, 1); })) {
      reject(*node, format_text("\"{}\" must be three numbers from 0 to 1 (linear red, green and blue)", key));
      return Vec3(0);
    }
    return {(*list)[0].value_or(0.0), (*list)[1].value_or(0.0), (*list)[2].value_or(0.0)};
  }

  // A misspelt key comes first: it is usually why a required one is missing.
  Result<> finish() {
    for (const auto& [key, node] : table_) {
      if (std::ranges::find(known_, key.str()) != known_.end()) continue;
      error_.reset();
      reject(node, format_text("unknown key \"{}\"{}", key.str(), suggest(key.str(), known_)));
      break;
    }
    if (error_) return std::unexpected(*error_);
    return {};
  }

 private:
  static bool within(const toml::node& node, double min, double max) {
    return node.is_number() && node.value_or(0.0) >= min && node.value_or(0.0) <= max;
  }

  const toml::node* find(const char* key, bool required) {
    known_.emplace_back(key);
    const toml::node* node = table_.get(key);
    if (node == nullptr && required) reject(table_, format_text("\"{}\" is missing", key));
    return node;
  }

  void reject(const toml::node& node, const std::string& cause) {
    if (error_) return;
    const std::string subject = name_.empty() ? "material" : format_text("material \"{}\"", name_);
    error_ = Error{format_text("{}:{}: {}: {}", file_, node.source().begin.line, subject, cause)};
  }

  const toml::table& table_;
  std::string_view file_;
  std::string name_;
  std::vector<std::string> known_;
  std::optional<Error> error_;
};

MaterialRules read_rules(TableReader& reader, const MaterialRules& given) {
  return {.burn_time = reader.number("burn_time", 0.01, 1e6, given.burn_time),
          .flame_speed = reader.number("flame_speed", 0.001, 10, given.flame_speed),
          .burns_to = reader.other("burns_to", given.burns_to),
          .burn_yield = reader.number("burn_yield", 0, 1, given.burn_yield),
          .quenches_to = reader.other("quenches_to", given.quenches_to),
          .alight = reader.flag("alight", given.alight),
          .soaks = reader.transformation("soaks_to", "soak_time", given.soaks),
          .dries = reader.transformation("dries_to", "dry_time", given.dries),
          .dissolves = reader.transformation("dissolves_to", "dissolve_time", given.dissolves),
          .clears = reader.transformation("clears_to", "clear_time", given.clears),
          .sediment = reader.other("sediment", given.sediment),
          .erodes_to = reader.other("erodes_to", given.erodes_to),
          .erosion_speed = reader.number("erosion_speed", 0, 10, given.erosion_speed),
          .repose = reader.number("repose", 15, 60, given.repose),
          .waterlog_time = reader.number("waterlog_time", 0, 1e6, given.waterlog_time)};
}

Result<Material> read_material(const toml::table& table, std::string_view file, std::span<const Material> earlier) {
  TableReader reader(table, file);
  Material material;
  material.name = reader.name();
  material.look.color = reader.color("color");
  material.density = reader.number("density", 0.001, 1e9);
  material.strength = reader.number("strength", 0, 1e38);
  material.span = reader.number("span", 0, 1000, 0);
  material.clarity = reader.number("clarity", 0.01, 1000, material.clarity);
  material.sound = reader.one_of("sound", {"stone", "wood", "metal", "glass", "soil", "grass", "sand", "gravel",
                                           "leaves", "mud", "cloth", "water"});
  material.look.jitter = reader.number("jitter", 0, 1, 0);
  material.fluid = reader.flag("fluid", false);
  material.solid = reader.flag("solid", true) && !material.fluid;
  material.powder = reader.flag("powder", false);
  material.flammable = reader.flag("flammable", false);
  material.explosive = reader.flag("explosive", false);
  const Vec3 glow = reader.color("emissive_color", Vec3(1));
  const float intensity = reader.number("emissive_intensity", 0, 1e4, 1);
  if (reader.flag("emissive", false)) material.look.emission = glow * intensity;
  material.look.roughness = reader.number("roughness", 0, 1, 1);
  material.look.metalness = reader.number("metalness", 0, 1, 0);
  const auto replaced = std::ranges::find(earlier, material.name, &Material::name);
  const Look given = replaced != earlier.end() ? replaced->look : Look();
  material.look.opacity = reader.number("opacity", 0, 1, given.opacity);
  material.look.pattern = reader.pattern("pattern", given.pattern);
  material.rules = read_rules(reader, replaced != earlier.end() ? replaced->rules : MaterialRules());
  TALUS_TRY(reader.finish());
  return material;
}

}  // namespace

Result<std::vector<DeclaredMaterial>> parse_material_file(std::string_view text, std::string_view file,
                                                          std::span<const Material> earlier) {
  const toml::parse_result parsed = toml::parse(text);
  if (!parsed) return fail("{}:{}: {}", file, parsed.error().source().begin.line, parsed.error().description());
  std::vector<DeclaredMaterial> materials;
  for (const auto& [key, node] : parsed.table()) {
    const toml::array* tables = node.as_array();
    if (key != "material" || tables == nullptr || !(tables->empty() || tables->is_array_of_tables())) {
      return fail("{}:{}: unexpected \"{}\": a material file holds only [[material]] tables", file,
                  node.source().begin.line, key.str());
    }
    for (const toml::node& table : *tables) {
      auto material = read_material(*table.as_table(), file, earlier);
      TALUS_TRY(material);
      materials.push_back({std::move(*material), format_text("{}:{}", file, table.source().begin.line)});
    }
  }
  return materials;
}

}  // namespace talus
