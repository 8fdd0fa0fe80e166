#pragma once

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

}  // namespace talus
