// A libFuzzer target for material files. See scripts/fuzz.sh.

#include "talus/world/palette.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace talus;
  static const std::vector<MaterialFile> built_in = MaterialTable::built_in().files();
  std::vector<MaterialFile> files = built_in;
  files.push_back({"fuzzed.toml", std::string(data, size)});
  const Result<MaterialTable> materials = MaterialTable::from_files(std::move(files));
  if (!materials) {
    TALUS_ASSERT(materials.error().message.contains(".toml"));
    return 0;
  }
  const Palette palette(*materials);
  for (const Material& material : materials->all()) TALUS_ASSERT(palette.holds(palette.plain(material.name).value()));
  return 0;
}
