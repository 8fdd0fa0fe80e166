#pragma once

#include <map>

#include "talus/host/snapshot.hpp"
#include "talus/render/image.hpp"

namespace talus {

/// A map from above, with relief. Its pixels run along +x and its rows along +z.
struct Chart {
  Image image;
  DVec2 corner{0};    ///< Metres: the least x and z.
  double metres = 0;  ///< Along a side.
};

/// Charts the voxels around a point, edits included, one to a pixel.
class TerrainCharter {
 public:
  static constexpr int side = 224;  ///< Voxels. The point is never nearer than 96 to an edge.

  /// Reads at most `most_columns` of chunks that are new or changed, nearest first. Returns whether the chart changed.
  bool follow(const Snapshot& world, const DVec3& centre, int most_columns = 6);
  const Chart& chart() const { return chart_; }

 private:
  struct Spot {
    int height = 0;
    int depth = 0;  ///< Of the fluid there.
    Voxel top = air;
  };
  struct Tile {
    std::vector<Spot> spots;
    bool stale = true;
  };

  static std::vector<Spot> read(const Snapshot& world, const IVec3& column);
  void paint(const Palette& palette, const IVec3& first);

  Chart chart_;
  std::map<IVec3, Tile, CellOrder> tiles_;  // By column of chunks, at y = 0.
  std::shared_ptr<const EditedChunks> edited_;
  std::weak_ptr<GeneratedChunks> generated_;
};

/// Charts the ground and the sea of a level, at any scale, a few rows at a time.
class LevelCharter {
 public:
  LevelCharter(std::shared_ptr<const Level> level, const DVec2& corner, double metres, int pixels);

  /// Returns whether there were any left to do.
  bool work(int rows);
  const Chart& chart() const { return chart_; }

 private:
  std::shared_ptr<const Level> level_;
  Chart chart_;
  std::vector<float> heights_;  // Of the last row.
  int rows_done_ = 0;
};

}  // namespace talus
