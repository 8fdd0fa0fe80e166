#pragma once

#include <cstdint>
#include <memory>

#include "talus/world/chunk_map.hpp"

namespace talus {

/// Names a voxel volume. A body has its volume's id. Ids are never reused.
using VolumeId = std::uint64_t;
inline constexpr VolumeId terrain_id = 0;

/// A grid of voxels with a frame of its own, in which voxel (i, j, k) starts at (i, j, k) · voxel size.
struct Volume {
  VolumeId id = 0;
  Pose pose;
  std::shared_ptr<const ChunkMap> chunks;  ///< Replaced by every edit; holds no empty chunk.
  IBox bounds;                             ///< Holds all its voxels; it does not shrink when some are removed.
  IVec3 pattern_origin{0};  ///< Added to voxel coordinates for colour variation, so a fragment keeps its look.
  std::uint64_t cause = 0;  ///< The number of the edit that made it, which its fragments inherit.
};

struct RayHit {
  DVec3 at{0};
  Vec3 normal{0};
  double distance = 0;  ///< Metres.
  VolumeId volume = terrain_id;
  IVec3 cell{0};  ///< The voxel that was hit, in its volume's grid.
  IVec3 face{0};  ///< `normal` in that grid: `cell + face` is the voxel in front. Zero for a ray from inside a solid.
  Voxel voxel = air;
};

}  // namespace talus
