#pragma once

#include "render/far/far_passes.hpp"
#include "render/scene.hpp"

namespace talus {

/// Rasterises the nearest surface of the fluids, and where they end behind it, for the lighting to shade.
class FluidPass {
 public:
  FluidPass(gpu::Device& device, const Scene& scene, FarPasses& far_passes);

  /// Returns how many quads were in view. If none, the textures are left as they were.
  std::size_t draw(gpu::Commands& commands, const Frame& frame, const Lens& lens, const layout::FluidView& view);

  /// For each pixel: the x and z of the normal; the palette entry, and in bit 16 whether the normal points down.
  const gpu::Texture& surfaces() const { return surfaces_; }
  const gpu::Texture& depth() const { return depth_; }
  const gpu::Texture& back_depth() const { return back_depth_; }

 private:
  std::size_t gather_clusters(const DVec3& eye, const Lens& lens);
  void resize(IVec2 size, IVec2 back_size);
  void compile();

  gpu::Device& device_;
  const Scene& scene_;
  FarPasses& far_;
  gpu::RasterPipeline fronts_;
  gpu::RasterPipeline backs_;  // What an eye within the fluid sees.
  gpu::RasterPipeline back_depths_;
  std::vector<layout::FluidCluster> clusters_;
  gpu::Buffer cluster_table_;
  gpu::Buffer view_;
  gpu::Buffer indices_;
  gpu::Texture surfaces_;
  gpu::Texture depth_;
  gpu::Texture back_depth_;
};

}  // namespace talus
