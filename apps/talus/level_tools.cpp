#include "level_tools.hpp"

#include <algorithm>
#include <filesystem>

#include "talus/gen/level.hpp"
#include "talus/gen/registry.hpp"
#include "talus/host/level_models.hpp"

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
  std::string extension = std::filesystem::path(file).extension();
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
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

Result<> print_schema(bool as_markdown) {
  const gen::NodeRegistry& kinds = gen::NodeRegistry::built_in();
  fmt::print("{}", as_markdown ? kinds.reference_page() : kinds.json_schema());
  return {};
}

}  // namespace talus
