#pragma once

#include <webgpu.h>

#include <string_view>

#include "talus/gpu/detail/resources.hpp"

namespace talus::gpu {

inline WGPUStringView to_native(std::string_view text) { return {text.data(), text.size()}; }

inline std::string_view from_native(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return text.length == WGPU_STRLEN ? std::string_view(text.data) : std::string_view(text.data, text.length);
}

inline WGPUExtent3D to_native(IVec2 size) {
  return {static_cast<std::uint32_t>(size.x), static_cast<std::uint32_t>(size.y), 1};
}

WGPUTextureFormat to_native(Format format);

Handle<WGPUTextureViewImpl> create_view(const Texture& texture, WGPUTextureViewDimension dimension,
                                        std::uint32_t first_layer, std::uint32_t layers);

}  // namespace talus::gpu
