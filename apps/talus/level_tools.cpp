#include "level_tools.hpp"

#include <algorithm>
#include <filesystem>

#include "talus/figure/box_model.hpp"
#include "talus/formats/model_files.hpp"
#include "talus/gen/level.hpp"
#include "talus/gen/registry.hpp"
#include "talus/host/level_models.hpp"
#include "talus/store/save_file.hpp"

namespace talus {
namespace {

// A file may use the materials of `others`, and declare them again.
Result<std::string> check_materials(const std::string& file, const MaterialTable& others) {
  constexpr std::size_t max_bytes = 8 << 20;
  std::vector<MaterialFile> files = others.files();
  for (MaterialFile& other : files) other.built_in = true;
  const auto text = read_file(file, max_bytes);
  TALUS_TRY(text);
  files.push_back({file, *text});
  return MaterialTable::from_files(std::move(files)).transform([](const MaterialTable&) {
    return std::string("material file");
  });
}

Result<std::string> check_any(const std::string& file, const MaterialTable& materials,
                              std::vector<std::string>& warnings) {
  std::error_code unreadable;
  if (std::filesystem::is_directory(file, unreadable) && !std::ranges::contains(built_in_levels(), file))
    return MaterialTable::from_folder(file).transform(
        [](const MaterialTable&) { return std::string("folder of materials"); });
  std::string extension = std::filesystem::path(file).extension().string();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  if (is_model_file(file) || is_stored_file(file))
    return fail("{} is no level or material file; `talus info` checks it", file);
  if (is_box_model_file(file)) return fail("{} is a box model; `talus render` checks it", file);
  if (extension == ".toml") return check_materials(file, materials);
  return check_level_file(file, materials, {.warnings = &warnings, .load_model = level_model_loader(&warnings)});
}

}  // namespace

Result<> check_file(const std::string& file, const std::string& materials) {
  const auto table = materials.empty() ? MaterialTable::built_in() : MaterialTable::from_folder(materials);
  TALUS_TRY(table);
  std::vector<std::string> warnings;
  const Result<std::string> what = check_any(file, *table, warnings);
  TALUS_TRY(what);
  for (const std::string& warning : warnings) fmt::print(stderr, "talus: warning: {}\n", warning);
  fmt::print(
      "{}: a valid {}{}\n", file, *what,
      warnings.empty() ? "" : format_text(", with {} warning{}", warnings.size(), warnings.size() == 1 ? "" : "s"));
  return {};
}

Result<> start_level_if_missing(const std::string& file) {
  constexpr std::string_view empty_level = R"({
  "lod": {"max_level": 10, "top_radius": 3, "top_y": [-1, 0], "split_k": 2.5, "merge_k": 3},
  "start": {"position": [-30, 48, 95], "look": [0, -0.72, -1]},
  "materials": [
    {"id": 1, "type": "plain", "physical": "grass"},
    {"id": 2, "type": "plain", "physical": "sand"},
    {"id": 3, "type": "plain", "physical": "stone"},
    {"id": 4, "type": "plain", "physical": "dirt"}
  ],
  "nodes": [
    {"kind": "sdf_void", "name": "nothing"},
    {"kind": "warp_none", "name": "straight"},
    {"kind": "height_zero", "name": "flat"},
    {"kind": "height_surface", "name": "ground", "in": {"height": "flat", "sdf": "nothing"}}
  ]
}
)";
  if (!file.ends_with(".json") || SourceFiles().has(file)) return {};
  return write_file(file, empty_level).transform([&] { fmt::print(stderr, "talus: started {}\n", file); });
}

Result<> print_schema(bool as_markdown) {
  const gen::NodeRegistry& kinds = gen::NodeRegistry::built_in();
  fmt::print("{}", as_markdown ? kinds.reference_page() : kinds.json_schema());
  return {};
}

}  // namespace talus
