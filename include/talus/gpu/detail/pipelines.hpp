#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "talus/gpu/detail/resources.hpp"

namespace talus::gpu {

struct Module;

/// Compiled WGSL. A mistake in it, or in a pipeline, shows in `Device::check`.
class Shader {
 public:
  using Source = std::function<std::string()>;

  Shader(Device& device, std::string_view name, std::string_view source);
  /// `Device::recompile` asks for the source again.
  Shader(Device& device, std::string_view name, Source source);

 private:
  friend class ComputePipeline;
  friend class RasterPipeline;

  std::shared_ptr<const Module> module_;
};

/// Pipelines have one bind group, whose layout is that of the bindings which their entry points use.
class ComputePipeline {
 public:
  ComputePipeline() = default;
  /// The entry point is `main`.
  ComputePipeline(Device& device, const Shader& shader);

  explicit operator bool() const { return recipe_ != nullptr; }
  WGPUComputePipelineImpl* handle() const;
  bool uses(std::size_t binding) const;

 private:
  std::shared_ptr<Recipe> recipe_;
};

enum class Attribute { float2, unorm4 };

/// Depth is reversed: greater is nearer.
enum class Depth { none, nearer, always };

struct RasterOptions {
  std::string_view vertex;  ///< Entry points. There is no fragment stage without `color`.
  std::string_view fragment;
  std::vector<Attribute> attributes;  ///< Packed in this order in one vertex buffer, from location 0.
  std::optional<Format> color;
  bool blend = false;  ///< Premultiplied alpha.
  Depth depth = Depth::none;
  bool cull_clockwise = false;
};

/// Draws lists of triangles.
class RasterPipeline {
 public:
  RasterPipeline() = default;
  RasterPipeline(Device& device, const Shader& shader, const RasterOptions& options);

  explicit operator bool() const { return recipe_ != nullptr; }
  WGPURenderPipelineImpl* handle() const;

 private:
  std::shared_ptr<Recipe> recipe_;
};

}  // namespace talus::gpu
