#pragma once

#include "client/view/world_view.hpp"
#include "talus/client/display.hpp"
#include "talus/client/sprite.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {

/// Draws the workings of the terrain over a picture: lines in the world, and a legend.
class TerrainOverlay {
 public:
  /// `textures` must outlive it.
  explicit TerrainOverlay(OverlayTextures& textures) : legend_(textures) {}

  /// The bounds of chunks by level, how many each level has, and how full the pools are. `size` is the target's.
  OverlayList chunks(const TerrainMeshes& terrain, const TerrainStats& stats, const Frame& frame, IVec2 size);
  /// Markers, roads and rivers around the eye, the biomes under it, and the cells of each layer. A worker finds them,
  /// and only a still waits for it.
  OverlayList planning(const std::shared_ptr<const Level>& level, MeshQueue& queue, const Frame& frame, IVec2 size);

 private:
  struct Row {
    std::string name;
    std::string value;
    Color color;
    float bar = 0;  // 0 to 1.

    bool operator==(const Row&) const = default;
  };

  struct Plans {
    std::weak_ptr<const Level> level;
    DVec3 centre{0};
    std::vector<gen::Marker> markers;
    std::vector<gen::Ribbon> ribbons;
  };

  void show_legend(const std::vector<Row>& rows, IVec2 size, OverlayList& list);

  Sprite legend_;
  std::vector<Row> drawn_rows_;
  IVec2 drawn_size_{0};
  Plans plans_;
  std::shared_ptr<JobFor<Plans>> job_;
};

}  // namespace talus
