#pragma once

#include "render/scene.hpp"
#include "talus/gpu/commands.hpp"
#include "talus/render/renderer.hpp"

namespace talus {

/// The compute passes that turn the G-buffer into a picture: lighting, and the blending of frames that smooths edges.
class ShadingPasses {
 public:
  ShadingPasses(gpu::Device& device, const Scene& scene);

  void configure(const Effects& effects);
  void resize(IVec2 size);

  /// For each pixel: the palette entry and the face; the grid and the mesher's ambient light.
  const gpu::Texture& surfaces() const { return surfaces_; }
  const gpu::Texture& depth() const { return depth_; }

  /// Each returns the texture that it writes.
  const gpu::Texture& light(gpu::Commands& commands, const layout::Shading& shading, const gpu::Texture& shadow_map);
  const gpu::Texture& blend_with_history(gpu::Commands& commands);
  const gpu::Texture& coverage(gpu::Commands& commands);

 private:
  void compile_lighting();
  void paint_clouds(gpu::Commands& commands);

  gpu::Device& device_;
  const Scene& scene_;
  Effects effects_;
  // Compiled on first use, which on a software adapter is slow.
  gpu::ComputePipeline occlude_;
  gpu::ComputePipeline light_;
  gpu::ComputePipeline blend_;
  gpu::ComputePipeline coverage_;
  gpu::Buffer uniforms_;
  gpu::Sampler linear_;
  gpu::Sampler shadow_test_;
  gpu::Texture clouds_;
  gpu::Texture surfaces_;
  gpu::Texture depth_;
  gpu::Texture occlusion_;
  gpu::Texture lit_;
  gpu::Texture history_;
  gpu::Texture blended_;
};

}  // namespace talus
