// A libFuzzer target for level and prefab files. See scripts/fuzz.sh.

#include "talus/gen/level.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace talus;
  static const MaterialTable materials = MaterialTable::built_in();
  const std::string name = "fuzzed.json";
  SourceFiles files{{{name, std::string(data, size)}}, true};
  Palette palette(materials);
  const auto level = open_level(name, palette, 1, size, {.files = &files});
  if (!level) {
    TALUS_ASSERT(level.error().message.starts_with(name));
    TALUS_ASSERT(check_level_file(name, materials, {.files = &files}) != "level");
    return 0;
  }
  TALUS_ASSERT(!(*level)->shader().source().empty());
  (*level)->sample(std::array{DVec3(3, -1, 7), DVec3(-9e5, 40, 9e5)}, 1);
  // Voxels this coarse have only point nodes: planning may rightly take longer than a fuzzer waits.
  const ChunkRef chunk = (*level)->generate({0, -1, 0}, 12);
  for (const Voxel voxel : chunk->entries()) TALUS_ASSERT(palette.holds(voxel));
  return 0;
}
