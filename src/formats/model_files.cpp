#include "talus/formats/model_files.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>

#include "formats/read/readers.hpp"
#include "formats/write/writers.hpp"

namespace talus {
namespace {

constexpr std::size_t max_rules_bytes = 1 << 20;

std::size_t extension_start(const std::string& path) {
  const std::size_t dot = path.find_last_of("./");
  return dot != std::string::npos && path[dot] == '.' ? dot : path.size();
}

std::string extension_of(const std::string& path) {
  std::string extension = path.substr(extension_start(path));
  for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

Result<> add_rules(formats::Rules& rules, const std::string& path, SourceFiles& files) {
  if (path.empty()) return {};
  return files.read(path, max_rules_bytes).and_then([&](const std::string& text) { return rules.add(text, path); });
}

std::string rules_beside(const std::string& path, const SourceFiles& files) {
  for (const std::string& candidate : {path + ".toml", path.substr(0, extension_start(path)) + ".toml"}) {
    if (candidate != path && files.has(candidate)) return candidate;
  }
  return {};
}

}  // namespace

bool is_model_file(const std::string& path) {
  std::string head(32, '\0');
  std::FILE* file = std::fopen(path.c_str(), "rb");
  head.resize(file != nullptr ? std::fread(head.data(), 1, head.size(), file) : 0);
  if (file != nullptr) std::fclose(file);
  constexpr std::array extensions{".vox", ".schem", ".schematic", ".litematic", ".nbt", ".qb", ".mts"};
  return formats::reader_for(head) != nullptr || std::ranges::contains(extensions, extension_of(path));
}

Result<ModelFile> read_model(const std::string& path, const ModelOptions& options, SourceFiles* files) {
  const Result<std::string> bytes =
      files != nullptr ? files->read(path, max_model_bytes) : read_file(path, max_model_bytes);
  TALUS_TRY(bytes);
  SourceFiles unkept;
  SourceFiles& sources = files != nullptr ? *files : unkept;
  formats::Rules rules = formats::Rules::built_in();
  TALUS_TRY(add_rules(rules, options.rules, sources));
  if (options.teardown) rules.use_teardown_rows();
  TALUS_TRY(add_rules(rules, rules_beside(path, sources), sources));
  Result<ModelFile> file = formats::read_any(*bytes, {rules, options});
  if (!file) return fail("{}: {}", path, file.error().message);
  return file;
}

Result<> check_model_extension(const std::string& path) {
  if (std::ranges::contains(std::array{".vox", ".schem", ".glb"}, extension_of(path))) return {};
  return fail("cannot write {}: the extension must be .vox, .schem or .glb", path);
}

Result<std::vector<std::string>> write_model(const std::string& path, const VoxelModel& model,
                                             const ModelOptions& options) {
  TALUS_ASSERT(model.parts.size() == 1);
  TALUS_TRY(check_model_extension(path));
  formats::Rules rules = formats::Rules::built_in();
  SourceFiles files;
  TALUS_TRY(add_rules(rules, options.rules, files));
  formats::Writing writing{model, rules, options.progress};
  const std::string extension = extension_of(path);
  const auto write = extension == ".vox"   ? formats::write_vox
                     : extension == ".glb" ? formats::write_glb
                                           : formats::write_sponge;
  const Result<std::string> bytes = write(writing);
  if (!bytes) return fail("cannot write {}: {}", path, bytes.error().message);
  TALUS_TRY(write_file(path, *bytes));
  return writing.warnings;
}

}  // namespace talus
