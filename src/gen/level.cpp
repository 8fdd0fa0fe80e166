#include "talus/gen/level.hpp"

#include <algorithm>

#include "gen/file/level_reader.hpp"
#include "gen/level_generator.hpp"
#include "talus/core/embedded.hpp"

namespace talus {
namespace embedded {
std::span<const EmbeddedFile> level_files();
}

namespace {

std::string level_name(const EmbeddedFile& file) { return std::string(file.name.substr(0, file.name.rfind('.'))); }

LevelOptions with_files(LevelOptions options, SourceFiles& otherwise) {
  if (options.files == nullptr) options.files = &otherwise;
  return options;
}

}  // namespace

Result<std::string> gen::level_text(const std::string& name_or_file, SourceFiles& files) {
  for (const EmbeddedFile& file : embedded::level_files()) {
    if (level_name(file) == name_or_file) files.contents.try_emplace(name_or_file, file.contents);
  }
  auto text = files.read(name_or_file, max_level_bytes);
  if (text || name_or_file.find_first_of("./") != std::string::npos) return text;
  return fail("unknown level {}{}", in_quotes(name_or_file), suggest(name_or_file, built_in_levels()));
}

std::vector<std::string> built_in_levels() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded::level_files()) names.push_back(level_name(file));
  std::ranges::sort(names);
  return names;
}

Result<std::shared_ptr<const Level>> open_level(const std::string& name_or_file, Palette& palette, double voxel_size,
                                                std::uint64_t seed, const LevelOptions& options) {
  if (!(voxel_size >= min_voxel_size && voxel_size <= max_voxel_size)) {
    return fail("the voxel size must be from {} to {} m, not {}", min_voxel_size, max_voxel_size, voxel_size);
  }
  SourceFiles unkept;
  Palette extended = palette;
  auto level = gen::read_level(name_or_file, seed, extended, with_files(options, unkept));
  TALUS_TRY(level);
  palette = std::move(extended);
  return gen::make_level(std::move(*level), voxel_size);
}

Result<std::string> check_level_file(const std::string& name_or_file, const MaterialTable& materials,
                                     const LevelOptions& options) {
  SourceFiles unkept;
  const LevelOptions reading = with_files(options, unkept);
  const auto root = gen::level_text(name_or_file, *reading.files).and_then([&](const std::string& text) {
    return gen::Json::parse(text, name_or_file);
  });
  TALUS_TRY(root);
  Palette palette(materials);
  const auto has = [&](const char* key) { return root->find(key) != nullptr; };
  if (!has("nodes") && !has("lod") && (has("name") || has("ops") || has("use")))
    return gen::check_prefab(name_or_file, palette, reading).transform([] { return std::string("prefab"); });
  return gen::read_level(name_or_file, 0, palette, reading).transform([](const auto&) { return std::string("level"); });
}

}  // namespace talus
