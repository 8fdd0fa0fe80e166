#pragma once

#include "render/layouts.hpp"
#include "render/lens.hpp"

namespace talus {

/// A frame's Ambience as the lighting reads it. Particles are sorted into tiles of the picture, so that a
/// pixel visits only those near it.
class AmbienceTables {
 public:
  explicit AmbienceTables(gpu::Device& device);

  /// False if nothing but opaque voxels is in view.
  bool update(const Frame& frame, const Lens& lens, bool has_fluid);
  std::size_t billboard_count() const { return billboards_.size(); }

  const gpu::Buffer& uniforms() const { return uniforms_; }
  /// Nearest first.
  const gpu::Buffer& billboards() const { return billboard_table_; }
  /// Two words a tile: where its list starts and where it ends. The lists of billboards follow.
  const gpu::Buffer& tiles() const { return tile_table_; }
  const gpu::Texture& eddies() const { return eddies_; }

 private:
  /// The tiles [low, high).
  struct Area {
    IVec2 low{0};
    IVec2 high{0};

    int size() const { return (high.x - low.x) * (high.y - low.y); }
  };

  Area area_of(const Vec2& low_pixel, const Vec2& high_pixel) const;
  void project_particles(const Frame& frame, const Lens& lens);
  void list_billboards();
  void paint_eddies(const Ambience& ambience, const DVec3& eye);

  gpu::Device& device_;
  layout::Lively lively_{};
  IVec2 tile_count_{1};
  std::vector<layout::Billboard> billboards_;
  std::vector<Area> areas_;  // Of the billboards.
  std::vector<std::uint32_t> tiles_;
  gpu::Buffer uniforms_;
  gpu::Buffer billboard_table_;
  gpu::Buffer tile_table_;
  gpu::Texture eddies_;
};

}  // namespace talus
