// A libFuzzer target for each parser; TALUS_FUZZ in the environment picks one. See scripts/fuzz.sh.

#include <cstdlib>

#include "formats/bytes.hpp"
#include "formats/read/nbt.hpp"
#include "formats/read/readers.hpp"
#include "formats/write/writers.hpp"
#include "talus/core/compression.hpp"

namespace talus::formats {
namespace {

// No mutation gets past a checksum, so what follows the first "ZLIB" in an input is compressed here.
std::string with_tail_compressed(std::string_view input) {
  const std::size_t mark = input.find("ZLIB");
  if (mark == std::string_view::npos) return std::string(input);
  return std::string(input.substr(0, mark)) + compress_as(Wrapper::zlib, input.substr(mark + 4));
}

// A .vox of one TDCZ chunk, around such a stream.
std::string as_teardown_file(const std::string& contents) {
  std::string file = "VOX ....MAIN";
  put_little(file, 0, 0);
  file += "TDCZ";
  put_little(file, static_cast<std::uint32_t>(contents.size()), 0);
  return file + contents;
}

Result<ModelFile> parse(std::string_view target, std::string_view input, const Reading& reading) {
  if (target == "any") return read_any(input, reading);
  if (target == "vox") return read_vox(input, reading);
  if (target == "tdcz") return read_vox(as_teardown_file(with_tail_compressed(input)), reading);
  if (target == "qb") return read_qubicle(input, reading);
  if (target == "mts") return read_luanti(with_tail_compressed(input), reading);
  if (target == "rules") return Rules(reading.rules).add(input, "rules").transform([] { return ModelFile(); });
  const auto read = target == "schem"       ? read_sponge
                    : target == "schematic" ? read_legacy
                    : target == "litematic" ? read_litematic
                                            : read_structure;
  TALUS_ASSERT(read != read_structure || target == "nbt");
  return Nbt::parse(input).and_then(
      [&](const Nbt& root) { return read(root["Schematic"] ? root["Schematic"] : root, reading); });
}

void check_model(const VoxelModel& model, const Rules& rules) {
  for (const VoxelModel::Part& part : model.parts) {
    for (const ModelCell& cell : part.cells)
      TALUS_ASSERT(cell.swatch() < model.swatches.size() && model.bounds.contains(cell.place()));
  }
  if (model.parts.size() != 1 || model.voxel_count() > 2000) return;
  const Progress none;
  Writing writing{model, rules, none};
  TALUS_ASSERT(read_vox(*write_vox(writing), {rules, {}}).value().model.voxel_count() == model.voxel_count());
}

}  // namespace
}  // namespace talus::formats

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace talus::formats;
  static const Rules rules = Rules::built_in();
  const char* target = std::getenv("TALUS_FUZZ");
  const auto file = parse(target != nullptr ? target : "any", {data, size}, {rules, {.objects = size % 4 == 0}});
  if (file) check_model(file->model, rules);
  return 0;
}
