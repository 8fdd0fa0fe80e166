#pragma once

#include "render/scene.hpp"
#include "talus/gpu/commands.hpp"

namespace talus {

/// Culls the scene for a view and draws what is left, with one indirect draw a page.
class QuadPasses {
 public:
  /// The arguments of a page's indirect draw, and a count for statistics.
  struct Draw {
    std::uint32_t index_count = 6 * layout::cluster_quads;
    std::uint32_t clusters = 0;
    std::array<std::uint32_t, 3> zero_offsets{};
    std::uint32_t quads = 0;
  };
  using Draws = std::array<Draw, layout::max_pages>;

  /// The buffers of one view. Each view of a frame needs its own.
  struct View {
    explicit View(gpu::Device& device);
    gpu::Buffer uniforms;
    gpu::Buffer draws;
  };

  QuadPasses(gpu::Device& device, const Scene& scene);

  /// Fills in the counts of `description`. The view must be drawn before another is culled.
  void cull(gpu::Commands& commands, layout::CullView description, View& view);
  /// Into the G-buffer. `pixel_angle` is in radians.
  void draw_surfaces(gpu::RasterPass& pass, const View& view, float pixel_angle);
  void draw_depth(gpu::RasterPass& pass, const View& view) const;

 private:
  template <class Bind>
  void draw_pages(gpu::RasterPass& pass, const View& view, Bind bind) const;

  gpu::Device& device_;
  const Scene& scene_;
  gpu::ComputePipeline cull_;
  gpu::RasterPipeline surfaces_;
  gpu::RasterPipeline depth_;
  gpu::Buffer indices_;
  gpu::Buffer clusters_;
  gpu::Buffer pixel_angle_;
};

}  // namespace talus
