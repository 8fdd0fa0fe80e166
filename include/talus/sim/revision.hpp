#pragma once

#include <vector>

#include "talus/physics/detail/records.hpp"

namespace talus {

/// A change to voxels and bodies, as plain data: what undo and redo apply, and what recordings hold of them.
struct Revision {
  /// Sets some voxels of a terrain chunk to one value.
  struct Stamp {
    /// Equal rows of a Mask.
    struct Run {
      std::uint16_t first = 0;
      std::uint16_t count = 0;
      std::uint32_t bits = 0;
    };

    IVec3 chunk{0};
    Voxel voxel = air;
    std::vector<Run> runs;
  };

  std::vector<Stamp> stamps;
  std::vector<VolumeId> removed;
  std::vector<BodyRecord> bodies;  ///< To put back.
  std::vector<JointRecord> joints;

  bool empty() const { return stamps.empty() && removed.empty() && bodies.empty() && joints.empty(); }
};

}  // namespace talus
