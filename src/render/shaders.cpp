#include "render/shaders.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <ranges>

#include "render/layouts.hpp"
#include "talus/core/embedded.hpp"
#include "talus/core/files.hpp"

namespace talus {
namespace embedded {
std::span<const EmbeddedFile> shader_files();
}

namespace {

std::string_view embedded_text(std::string_view name) {
  const auto files = embedded::shader_files();
  const auto file = std::ranges::find(files, name, &EmbeddedFile::name);
  TALUS_ASSERT(file != files.end());
  return file->contents;
}

constexpr std::size_t max_shader_bytes = 1 << 20;
constexpr std::chrono::milliseconds between_looks(250);

const char* chosen_folder() { return std::getenv("TALUS_SHADERS"); }  // NOLINT(concurrency-mt-unsafe)

std::filesystem::path shader_folder() { return chosen_folder() != nullptr ? chosen_folder() : TALUS_SHADER_FOLDER; }

// The start of time if there is no such file.
std::chrono::system_clock::time_point last_written(const std::filesystem::path& path) {
  std::error_code error;
  const auto time = std::filesystem::last_write_time(path, error);
  if (error) return {};
  return std::chrono::time_point_cast<std::chrono::system_clock::duration>(std::chrono::file_clock::to_sys(time));
}

// A checkout's file that is older than the device may belong to another build, so it is passed over.
std::string shader_text(const gpu::Device& device, const std::string& name) {
  const std::filesystem::path path = shader_folder() / name;
  if (chosen_folder() != nullptr || last_written(path) > device.opened()) {
    if (Result<std::string> text = read_file(path.string(), max_shader_bytes)) return std::move(*text);
  }
  return std::string(embedded_text(name));
}

// Up to WGSL's greatest alignment, which all arrays here have.
int size_modulo_16(std::string_view type) {
  if (type.starts_with("array<vec4")) return 0;
  if (type.starts_with("vec")) return 4 * (type[3] - '0') % 16;
  TALUS_ASSERT(type == "f32" || type == "u32");
  return 4;
}

int alignment(std::string_view type) {
  const int size = size_modulo_16(type);
  return size == 4 || size == 8 ? size : 16;
}

std::string layouts_in_wgsl() {
  std::string wgsl;
  std::optional<int> offset;  // Set within a struct.
  for (const auto range : std::views::split(embedded_text("layouts.hpp"), '\n')) {
    const std::string_view line(range);
    const std::string_view statement = line.substr(0, line.find(';'));
    if (line.starts_with("constexpr ")) {
      const std::string_view type = statement.substr(10, 3);
      const std::size_t equals = statement.find(" =");
      wgsl += format_text("const {}: {}{};\n", statement.substr(14, equals - 14), type, statement.substr(equals));
    } else if (line.starts_with("struct ")) {
      wgsl += line;
      offset = 0;
    } else if (offset && line.starts_with("};")) {
      TALUS_ASSERT(*offset % 16 == 0);
      wgsl += "}\n";
      offset.reset();
    } else if (offset) {
      const std::size_t space = statement.rfind(' ');
      const std::string_view type = statement.substr(2, space - 2);
      TALUS_ASSERT(*offset % alignment(type) == 0);
      *offset += size_modulo_16(type);
      wgsl += format_text("{}: {},", statement.substr(space), type);
    }
  }
  return wgsl;
}

}  // namespace

gpu::Shader load_shader(gpu::Device& device, std::initializer_list<std::string_view> files,
                        std::string_view constants) {
  const auto source = [&device, names = std::vector<std::string>(files.begin(), files.end()),
                       head = layouts_in_wgsl() + std::string(constants)] {
    std::string text = head + shader_text(device, "common.wgsl") + shader_text(device, "surface_format.wgsl");
    for (const std::string& name : names) text += shader_text(device, name);
    return text;
  };
  return {device, *std::rbegin(files), gpu::Shader::Source(source)};
}

void ShaderWatch::poll(gpu::Device& device, bool at_once) {
  const auto now = std::chrono::steady_clock::now();
  if (!at_once && now < looked_ + between_looks) return;
  looked_ = now;
  auto newest = std::max(newest_, device.opened());
  const auto known = newest;
  std::error_code error;
  for (std::filesystem::directory_iterator file(shader_folder(), error), end; !error && file != end;
       file.increment(error)) {
    newest = std::max(newest, last_written(file->path()));
  }
  if (newest == known) return;
  newest_ = newest;
  if (const Result<> compiled = device.recompile(); !compiled)
    std::fprintf(stderr, "talus: the shaders stay as they were: %s\n", compiled.error().message.c_str());
}

gpu::Buffer quad_indices(gpu::Device& device, std::uint32_t count) {
  std::vector<std::uint32_t> indices;
  for (std::uint32_t quad = 0; quad < count; ++quad) {
    for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) indices.push_back(4 * quad + corner);
  }
  gpu::Buffer buffer(device, std::span(indices).size_bytes(), gpu::Buffer::index);
  buffer.write(indices);
  return buffer;
}

IVec2 groups_covering(IVec2 pixels, int side) { return (pixels + side - 1) / side; }

}  // namespace talus
