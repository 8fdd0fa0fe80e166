#pragma once

#include <span>
#include <vector>

#include "render/quad_passes.hpp"
#include "talus/render/renderer.hpp"

namespace talus {

/// The sun's shadow map: nested squares around the camera, side by side in one texture. They do not turn with the
/// camera, and they move in whole tiles, so shadows never crawl. Each frame redraws only the tiles in which something
/// changed, and leaves those that a finer cascade covers.
class Shadows {
 public:
  explicit Shadows(gpu::Device& device);

  void configure(const Effects& effects);
  /// Redraws what is out of date. `light` points at the sun; `changed` are the places where meshes came, went or moved.
  void update(gpu::Commands& commands, QuadPasses& quads, const DVec3& eye, const Vec3& light,
              std::span<const DBox> changed);
  /// Fills in the light's axes and the cascades.
  void describe(const DVec3& eye, layout::Shading& shading) const;
  const gpu::Texture& map() const { return map_; }

 private:
  using Tiles = std::array<std::uint32_t, layout::shadow_tiles>;

  // Positions are metres in the light's axes.
  struct Cascade {
    double half_width;
    QuadPasses::View view;
    DVec3 centre{0};
    Tiles stale{};

    void follow(const DVec3& eye, bool restart);
    DVec2 in_tiles(const DVec2& position) const;
    void mark(const DBox& place);
    Tiles take_stale(const Cascade* finer);
  };

  void redraw(gpu::Commands& commands, QuadPasses& quads, std::size_t index, const DVec3& eye, const Tiles& tiles);

  gpu::Device& device_;
  gpu::RasterPipeline clear_tiles_;
  gpu::Texture map_;
  std::vector<Cascade> cascades_;
  Vec3 light_{0};
  DMat3 axes_{1};  // Columns: across, up, and towards the light.
};

}  // namespace talus
