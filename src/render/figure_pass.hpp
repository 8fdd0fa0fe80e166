#pragma once

#include <deque>
#include <unordered_map>

#include "render/figure_store.hpp"
#include "render/lens.hpp"
#include "render/quad_passes.hpp"

namespace talus {

/// Draws figures into the G-buffer and the shadow map. Each has a grid of the scene, which tells later passes how it
/// is turned and how it has moved. It compiles nothing until there is a figure.
class FigurePass {
 public:
  FigurePass(gpu::Device& device, MeshStore& scene) : device_(device), scene_(scene), store_(device) {}

  /// Before the scene is uploaded. `figures` may be null, and `light` points at the sun. Returns the places where
  /// shadows have changed.
  std::vector<DBox> update(const Figures* figures, const DVec3& eye, const Lens& lens, const Vec3& light);
  void draw_camera(gpu::Commands& commands, const layout::CullView& view, const gpu::Texture& surfaces,
                   const gpu::Texture& depth);
  void draw_shadows(gpu::Commands& commands, const layout::CullView& view, const QuadPasses::ShadowArea& area);

 private:
  struct Followed {
    MeshStore::GridId grid = 0;
    const void* shape = nullptr;
    DMat3 axes{0};
    DBox bounds;
    bool present = false;
  };

  /// Quads, by the axes and the origin of their units.
  struct Placed {
    std::span<const FigureQuad> quads;
    DMat3 axes;
    DVec3 origin;
  };

  void compile();
  /// Adds them as casters, and to the picture if they are `seen` and in view. Returns their grid.
  MeshStore::GridId add_quads(std::uint64_t key, const Pose& pose, const Placed& placed, bool seen);
  void add_card(const Figures::Card& card, const Vec3& light);
  void add_skin(const Figures::Skin& skin);
  layout::FigureCorner textured(const Cutout* picture) const;
  const gpu::Buffer& lend(const layout::CullView& view);

  gpu::Device& device_;
  MeshStore& scene_;
  FigureStore store_;
  std::unordered_map<std::uint64_t, Followed> followed_;
  std::vector<DBox> skin_bounds_;  // In the last frame.

  // Of the frame in hand. Those that cast shadows and those that are seen overlap in each list.
  DVec3 eye_{0};
  Lens lens_;
  std::vector<DBox> changed_;
  std::vector<layout::FigureBatch> batches_;  // First those that are seen.
  std::vector<layout::FigureBatch> unseen_;
  std::size_t seen_batches_ = 0;
  std::vector<layout::FigureCorner> corners_;  // First those of skins, which cast.
  std::size_t skin_corners_ = 0;

  bool has_outlines_ = false;
  gpu::RasterPipeline outlines_;
  gpu::RasterPipeline boxes_;
  gpu::RasterPipeline box_shadows_;
  gpu::RasterPipeline triangles_;
  gpu::RasterPipeline triangle_shadows_;
  gpu::Buffer batch_table_;
  gpu::Buffer corner_table_;
  std::deque<gpu::Buffer> views_;
  std::size_t lent_ = 0;
};

}  // namespace talus
