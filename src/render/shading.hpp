#pragma once

#include "render/ambience_tables.hpp"
#include "render/fluid_pass.hpp"
#include "talus/gpu/commands.hpp"
#include "talus/render/renderer.hpp"

namespace talus {

/// The compute passes that turn the G-buffer into a picture: lighting, and the blending of frames that smooths edges.
class ShadingPasses {
 public:
  ShadingPasses(gpu::Device& device, const Scene& scene, const FluidPass& fluids, const AmbienceTables& ambience);

  void configure(const Effects& effects);
  void resize(IVec2 size);

  /// For each pixel: the palette entry and the face; the grid and the mesher's ambient light.
  const gpu::Texture& surfaces() const { return surfaces_; }
  const gpu::Texture& depth() const { return depth_; }

  /// Each returns the texture that it writes. Unless it is `lively`, the light leaves out fluids, particles and lamps.
  const gpu::Texture& light(gpu::Commands& commands, const layout::Shading& shading, const gpu::Texture& shadow_map,
                            bool lively);
  const gpu::Texture& blend_with_history(gpu::Commands& commands);
  const gpu::Texture& coverage(gpu::Commands& commands, bool has_fluid);

 private:
  void compile_lighting(bool lively);
  void paint_clouds(gpu::Commands& commands);

  gpu::Device& device_;
  const Scene& scene_;
  const FluidPass& fluids_;
  const AmbienceTables& ambience_;
  Effects effects_;
  // Compiled on first use, which on a software adapter is slow.
  gpu::ComputePipeline occlude_;
  std::array<gpu::ComputePipeline, 2> light_;  // Plain and lively.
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
