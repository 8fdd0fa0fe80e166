#pragma once

#include "render/mesh_jobs.hpp"

namespace talus {

/// Grass and flowers. They are grown in each frame from the quads of turf in view, so they go when their ground does.
class Plants {
 public:
  Plants(gpu::Device& device, const Scene& scene) : device_(device), jobs_(device, scene) {}

  /// Adds them to the G-buffer. `shading` is the frame's layout::Shading.
  void draw(gpu::Commands& commands, const gpu::Buffer& shading, const gpu::Texture& surfaces,
            const gpu::Texture& depth);

 private:
  void compile();

  gpu::Device& device_;
  MeshJobs jobs_;
  gpu::ComputePipeline grow_;
  gpu::RasterPipeline blades_;
  gpu::Buffer arguments_;
  gpu::Buffer quads_;
  gpu::Buffer indices_;
};

}  // namespace talus
