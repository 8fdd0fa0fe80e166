#pragma once

#include <map>

#include "talus/host/snapshot.hpp"

namespace talus {

/// The terrain above a plane, and within a radius of a line on the map. All are in voxels.
struct Cut {
  int height = 0;  ///< The lowest layer that goes.
  int top = 0;     ///< And the lowest that stays.
  IVec2 from{0};
  IVec2 to{0};
  int radius = 0;  ///< With 0 nothing is cut.

  bool operator==(const Cut&) const = default;
};

/// Takes away, for the picture alone, the terrain between a camera and a character. What is left is meshed and lit as
/// any voxels are, so the cut is solid and lets the light in. Bodies are not cut.
class Cutaway {
 public:
  /// A circle through what hides a character, a wider one under a roof, or the camera's whole side when that is buried.
  /// It opens and closes over a moment, of which `elapsed` seconds have passed since the last call.
  Cut choose(const Snapshot& world, const DVec3& feet, const DVec3& camera, double elapsed);

  /// The snapshot to draw, and to pick in. Where the plane passes through a solid, that is `cap`.
  std::shared_ptr<const Snapshot> apply(const std::shared_ptr<const Snapshot>& world, const Cut& cut, Voxel cap);

 private:
  struct CutChunk {
    ChunkRef whole;
    Mask removed;
    Mask capped;
    EditedChunkRef left;
  };
  using CutChunks = std::map<IVec3, CutChunk, CellOrder>;

  void cut_column(const Snapshot& world, const IVec2& column, Voxel cap, CutChunks& chunks) const;

  double radius_ = 0;  // Metres, as is the next.
  double length_ = 0;
  double wanted_radius_ = 0;
  double seconds_clear_ = 0;

  Cut cut_;
  CutChunks chunks_;
  std::shared_ptr<const Snapshot> whole_;
  std::shared_ptr<const Snapshot> shown_;
};

}  // namespace talus
