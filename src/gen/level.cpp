#include "talus/gen/level.hpp"

#include <algorithm>

#include "gen/level_generator.hpp"
#include "talus/core/embedded.hpp"
#include "talus/core/files.hpp"

namespace talus {
namespace embedded {
std::span<const EmbeddedFile> level_files();
}

namespace {

std::string level_name(const EmbeddedFile& file) { return std::string(file.name.substr(0, file.name.rfind('.'))); }

Result<std::string> level_text(const std::string& name_or_file, SourceFiles& files) {
  for (const EmbeddedFile& file : embedded::level_files()) {
    if (level_name(file) == name_or_file) files.contents.try_emplace(name_or_file, file.contents);
  }
  auto text = files.read(name_or_file, gen::max_level_bytes);
  if (text || name_or_file.find_first_of("./") != std::string::npos) return text;
  return fail("unknown level {}{}", gen::in_quotes(name_or_file), suggest(name_or_file, built_in_levels()));
}

}  // namespace

std::vector<std::string> built_in_levels() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded::level_files()) names.push_back(level_name(file));
  std::ranges::sort(names);
  return names;
}

Result<std::shared_ptr<const Generator>> open_level(const std::string& name_or_file, Palette& palette,
                                                    double voxel_size, std::uint64_t seed,
                                                    std::vector<std::string>* warnings, SourceFiles* files,
                                                    const ModelLoader& load_model) {
  if (!(voxel_size >= min_voxel_size && voxel_size <= max_voxel_size)) {
    return fail("the voxel size must be from {} to {} m, not {}", min_voxel_size, max_voxel_size, voxel_size);
  }
  SourceFiles unkept;
  SourceFiles& sources = files != nullptr ? *files : unkept;
  const auto text = level_text(name_or_file, sources);
  TALUS_TRY(text);
  Palette extended = palette;
  std::vector<std::string> unread;
  auto level = gen::read_level(*text, name_or_file, seed, extended, warnings != nullptr ? *warnings : unread, sources,
                               load_model);
  TALUS_TRY(level);
  palette = std::move(extended);
  return gen::make_generator(std::move(*level), voxel_size);
}

}  // namespace talus
