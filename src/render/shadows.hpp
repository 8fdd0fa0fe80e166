#pragma once

#include <span>
#include <vector>

#include "render/quad_passes.hpp"
#include "talus/render/renderer.hpp"

namespace talus {

/// The sun's shadow map: nested squares around the camera, one a layer. Their texels are fixed in the world and wrap
/// around as the camera moves, so shadows never crawl. A frame redraws only the tiles that came into range or in which
/// something changed, and leaves those that a finer cascade covers.
class Shadows {
 public:
  Shadows(gpu::Device& device, QuadPasses& quads) : device_(device), quads_(quads) {}

  void configure(const Effects& effects);
  /// Redraws what is out of date. `light` points at the sun; `changed` are the places where meshes came, went or moved.
  void update(gpu::Commands& commands, const DVec3& eye, const Vec3& light, std::span<const DBox> changed);
  /// Fills in the light's axes and the cascades.
  void describe(const DVec3& eye, layout::Shading& shading) const;
  const gpu::Texture& map() const { return map_; }

 private:
  using Tiles = std::array<std::uint32_t, layout::shadow_tiles>;

  // Positions are metres in the light's axes. Tiles are numbered from the world's origin, and wrap in the texture.
  struct Cascade {
    double width = 1;
    IVec2 first{0};    // Tile.
    double depth = 0;  // Of its middle.
    Tiles stale{};

    double tile_width() const { return width / layout::shadow_tiles; }
    DVec2 centre() const { return DVec2(first) * tile_width() + width / 2; }
    /// Those of [low, high) that are in range.
    Tiles tiles(IVec2 low, IVec2 high) const;
    void follow(const DVec3& eye, bool restart);
    void mark(const DBox& place);
    Tiles take_stale(const Cascade* finer);
  };

  void redraw(gpu::Commands& commands, int layer, const DVec3& eye, const Tiles& stale);

  gpu::Device& device_;
  QuadPasses& quads_;
  gpu::Texture map_;
  std::vector<Cascade> cascades_;
  Vec3 light_{0};
  DMat3 axes_{1};  // Columns: across, up, and towards the light.
};

}  // namespace talus
