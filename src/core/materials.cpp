#include "talus/core/materials.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>

#include "core/material_file.hpp"
#include "talus/core/embedded.hpp"
#include "talus/core/files.hpp"

namespace talus {
namespace embedded {
std::span<const EmbeddedFile> material_files();
}

namespace {

constexpr std::size_t max_file_bytes = 16 << 20;

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

Result<std::vector<std::string>> list_material_files(const std::string& folder) {
  std::error_code error;
  std::vector<std::string> paths;
  for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
    // Hidden files are editors' locks and macOS's "._" companions, which a shell's *.toml also leaves out.
    const std::string name = lower_case(file->path().filename().string());
    if (name.ends_with(".toml") && !name.starts_with('.')) paths.push_back(file->path().string());
  }
  if (error) return fail("cannot read the materials folder {}: {}", folder, error.message());
  if (paths.empty()) return fail("the materials folder {} has no *.toml file", folder);
  std::ranges::sort(paths, {}, [](const std::string& path) { return std::pair(lower_case(path), path); });
  return paths;
}

std::vector<MaterialFile> built_in_files() {
  std::vector<MaterialFile> files;
  for (const EmbeddedFile& file : embedded::material_files())
    files.push_back({std::string(file.name), std::string(file.contents), true});
  return files;
}

}  // namespace

MaterialTable::MaterialTable() { materials_.push_back({.name = "air", .solid = false}); }

MaterialTable MaterialTable::built_in() {
  auto table = from_files(built_in_files());
  TALUS_ASSERT(table.has_value());
  return std::move(*table);
}

Result<MaterialTable> MaterialTable::from_folder(const std::string& folder) {
  const auto paths = list_material_files(folder);
  TALUS_TRY(paths);
  std::vector<MaterialFile> files = built_in_files();
  for (const std::string& path : *paths) {
    auto text = read_file(path, max_file_bytes);
    TALUS_TRY(text);
    files.push_back({path, std::move(*text)});
  }
  return from_files(std::move(files));
}

Result<MaterialTable> MaterialTable::from_files(std::vector<MaterialFile> files) {
  MaterialTable table;
  std::map<std::string, std::string> declared_at;
  for (const MaterialFile& file : files) {
    auto declared = parse_material_file(file.text, file.path, table.all());
    TALUS_TRY(declared);
    for (auto& [material, place] : *declared) {
      if (const auto first = declared_at.find(material.name); first != declared_at.end()) {
        return fail("{}: duplicate material \"{}\", first declared at {}", place, material.name, first->second);
      }
      if (!file.built_in) declared_at.emplace(material.name, place);
      table.add_or_replace(std::move(material));
      if (table.materials_.size() > max_materials) return fail("{}: more than {} materials", place, max_materials);
    }
  }
  for (Material& material : table.materials_) {
    if (const Result<> resolved = table.resolve(material); !resolved) {
      const auto place = declared_at.find(material.name);
      return fail("{}: material \"{}\": {}", place != declared_at.end() ? place->second : "the built-in materials",
                  material.name, resolved.error().message);
    }
  }
  table.files_ = std::make_shared<const std::vector<MaterialFile>>(std::move(files));
  return table;
}

Result<> MaterialTable::resolve(Material& material) const {
  struct Use {
    const char* key;
    MaterialName& named;
    bool is_fluid;
  };
  MaterialRules& rules = material.rules;
  for (const auto& [key, named, is_fluid] :
       {Use{"burns_to", rules.burns_to, false}, Use{"quenches_to", rules.quenches_to, false},
        Use{"soaks_to", rules.soaks.into, false}, Use{"dries_to", rules.dries.into, false},
        Use{"dissolves_to", rules.dissolves.into, true}, Use{"clears_to", rules.clears.into, true},
        Use{"sediment", rules.sediment, false}, Use{"erodes_to", rules.erodes_to, false}}) {
    if (!named) continue;
    const Result<MaterialId> id = find(named.name);
    if (!id) return fail("\"{}\": {}", key, id.error().message);
    if (materials_[*id].fluid != is_fluid)
      return fail("\"{}\" must {}name a fluid, but names \"{}\"", key, is_fluid ? "" : "not ", named.name);
    named.id = *id;
  }
  return {};
}

Result<MaterialId> MaterialTable::find(std::string_view name) const {
  const auto found = std::ranges::find(materials_, name, &Material::name);
  if (found != materials_.end()) return static_cast<MaterialId>(found - materials_.begin());
  std::vector<std::string> names;
  names.reserve(materials_.size());
  for (const Material& material : materials_) names.push_back(material.name);
  return fail("unknown material \"{}\"{}", name, suggest(name, names));
}

void MaterialTable::add_or_replace(Material material) {
  const auto found = std::ranges::find(materials_, material.name, &Material::name);
  if (found == materials_.end()) {
    materials_.push_back(std::move(material));
  } else {
    *found = std::move(material);
  }
}

}  // namespace talus
