#pragma once

#include "elements/context.hpp"
#include "elements/masks.hpp"

namespace talus {

/// The solids that a grain or a crumb has gone from under. Only they are checked for support: a search from the gap
/// itself would turn the loose grains around it into bodies.
class Undermining {
 public:
  /// `above` is the voxel over the cell that was emptied.
  void add(const Palette& palette, const IVec3& emptied, Voxel above) {
    const IVec3 cell = emptied + one_up;
    if (is_solid(above) && !palette.material(above).powder) borne_[chunk_of(cell)].set(within_chunk(cell));
  }

  /// Once the world is written, lets fall what nothing holds any more.
  void settle(ElementContext& context) const {
    std::vector<Change> cuts;
    // A search starts at the voxels of a cut as well as beside them.
    for (const auto& [position, voxels] : borne_) {
      cuts.push_back({terrain_id, position, voxels_of(position),
                      context.world.chunk(terrain_id, position)->cropped(voxels), Chunk::uniform(air)});
    }
    if (!cuts.empty()) context.mechanics.settle(Mechanics::Agent::erosion, cuts);
  }

 private:
  VoxelSet borne_;
};

}  // namespace talus
