#pragma once

#include <bit>
#include <initializer_list>
#include <string>
#include <string_view>

#include "render/layouts.hpp"
#include "talus/gpu/detail/pipelines.hpp"

namespace talus {

/// Compiles the shared layouts, `constants`, common.wgsl, surface_format.wgsl and
/// the named files of shaders/ as one module.
gpu::Shader load_shader(gpu::Device& device, std::initializer_list<std::string_view> files,
                        std::string_view constants = {});

/// Recompiles shaders when their files are edited, in the checkout that the program was built in or in the folder that
/// TALUS_SHADERS names. A mistake is reported on standard error and changes nothing.
class ShaderWatch {
 public:
  /// It looks a few times a second, unless `at_once`.
  void poll(gpu::Device& device, bool at_once);

 private:
  std::chrono::steady_clock::time_point looked_;
  std::chrono::system_clock::time_point newest_;
};

/// How many workgroups cover a picture.
IVec2 groups_covering(IVec2 pixels, int side = layout::pixel_group);

/// The indices of the two triangles of each of `count` quads, which have four vertices each.
gpu::Buffer quad_indices(gpu::Device& device, std::uint32_t count);

/// Makes a storage buffer hold `values`, growing it if need be.
template <class Value>
void upload_all(gpu::Device& device, gpu::Buffer& buffer, const std::vector<Value>& values) {
  const std::size_t bytes = std::bit_ceil(values.size() * sizeof(Value) + 4096);
  if (buffer.size() < bytes) buffer = {device, bytes, gpu::Buffer::storage};
  buffer.write(values);
}

}  // namespace talus
