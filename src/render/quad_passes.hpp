#pragma once

#include <deque>

#include "render/far/far_passes.hpp"
#include "render/scene.hpp"
#include "talus/gpu/detail/commands.hpp"

namespace talus {

/// Draws the scene for a camera or a shadow cascade. Compute passes cull meshes, then sift their quads one by one and
/// project those that can be seen; one indirect draw rasterises them.
class QuadPasses {
 public:
  /// The arguments of an indirect draw, and how many quads it holds.
  struct Draw {
    std::uint32_t index_count = 6 * layout::batch_quads;
    std::uint32_t batches = 0;
    std::array<std::uint32_t, 3> zero_offsets{};
    std::uint32_t quads = 0;
  };
  using CameraDraws = std::array<Draw, 4>;  ///< Both rounds of cubes, and then of nets.

  /// Part of one layer of a shadow map.
  struct ShadowArea {
    const gpu::Texture& map;
    int layer;
    IVec2 origin;
    IVec2 size;
  };

  QuadPasses(gpu::Device& device, const Scene& scene, FarPasses& far_passes);

  void begin_frame(bool sees_through_glass);
  void rest() { clusters_ = {}, sifted_ = {}, sifted_glass_ = {}; }
  /// Fills the G-buffer, and copies the CameraDraws into `statistics`.
  void draw_camera(gpu::Commands& commands, const layout::CullView& view, const gpu::Texture& surfaces,
                   const gpu::Texture& depth, const gpu::Readback& statistics);
  /// After that: the nearest glass, as a G-buffer of its own.
  void draw_glass(gpu::Commands& commands, const gpu::Texture& surfaces, const gpu::Texture& depth) const;
  /// Clears and redraws the view's tiles.
  void draw_shadows(gpu::Commands& commands, const layout::CullView& view, const ShadowArea& area);

 private:
  enum Stage { seen_before = layout::far_seen_before, unhidden = layout::far_unhidden, casters = layout::far_casters };

  struct Culled {
    const gpu::Buffer& view;
    const gpu::Buffer& cluster_counts;
  };

  /// A small buffer that holds `value` for this frame.
  template <class Value>
  const gpu::Buffer& lend(const Value& value);
  void reserve(gpu::Buffer& buffer, std::size_t bytes);
  Culled cull(gpu::Commands& commands, layout::CullView view);
  /// Returns the Draw.
  const gpu::Buffer& sift(gpu::Commands& commands, const Culled& culled, Stage stage);
  void draw(gpu::RasterPass& pass, const gpu::RasterPipeline& pipeline, const gpu::Buffer& arguments) const;

  gpu::Device& device_;
  const Scene& scene_;
  FarPasses& far_;
  gpu::ComputePipeline cull_;
  std::array<gpu::ComputePipeline, 3> sift_;
  gpu::ComputePipeline reduce_depth_;
  gpu::RasterPipeline surfaces_;
  gpu::RasterPipeline depth_;
  gpu::RasterPipeline clear_tiles_;
  gpu::Buffer indices_;
  gpu::Buffer clusters_;
  gpu::Buffer sifted_;
  gpu::Buffer sifted_glass_;
  const gpu::Buffer* glass_draw_ = nullptr;
  bool has_glass_ = false;
  gpu::Buffer pyramid_;
  std::deque<gpu::Buffer> small_buffers_;
  std::size_t lent_ = 0;
};

}  // namespace talus
