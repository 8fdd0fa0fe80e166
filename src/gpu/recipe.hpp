#pragma once

#include <optional>
#include <string>

#include "talus/gpu/detail/pipelines.hpp"

namespace talus::gpu {

struct Module {
  std::string name;
  Shader::Source source;
  std::string text;
  Handle<WGPUShaderModuleImpl> handle;
};

/// A pipeline, with all that is needed to make it again.
struct Recipe {
  std::shared_ptr<const Module> module;
  std::optional<RasterOptions> raster_options;
  Handle<WGPUComputePipelineImpl> compute;
  Handle<WGPURenderPipelineImpl> raster;
  std::uint64_t used_bindings = 0;  ///< Of a compute pipeline.
};

/// A bit for each binding, of the first 64, whose variable `main` or a function that it calls names. So no local may
/// have the name of a global.
std::uint64_t bindings_used(std::string_view wgsl);

}  // namespace talus::gpu
