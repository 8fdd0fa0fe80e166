#pragma once

#include <bit>
#include <initializer_list>
#include <string>
#include <string_view>

#include "talus/gpu/pipelines.hpp"

namespace talus {

/// Compiles the shared layouts, common.wgsl, `constants` and then the named files of shaders/ as one module.
gpu::Shader load_shader(gpu::Device& device, std::initializer_list<std::string_view> files,
                        std::string_view constants = {});

/// How many workgroups cover a picture.
IVec2 groups_covering(IVec2 pixels);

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
