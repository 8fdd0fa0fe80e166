#include "render/shaders.hpp"

#include <algorithm>
#include <ranges>

#include "render/layouts.hpp"
#include "talus/core/embedded.hpp"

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
  std::string source = layouts_in_wgsl();
  source += embedded_text("common.wgsl");
  source += embedded_text("surface_format.wgsl");
  source += constants;
  for (const std::string_view file : files) source += embedded_text(file);
  return {device, *std::rbegin(files), source};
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

IVec2 groups_covering(IVec2 pixels) {
  const int side = layout::pixel_group;
  return (pixels + side - 1) / side;
}

}  // namespace talus
