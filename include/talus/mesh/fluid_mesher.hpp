#pragma once

#include "talus/mesh/mesher.hpp"
#include "talus/world/fluids.hpp"

namespace talus {

/// A face between a fluid and the air, with its corners moved onto the fluid's surface.
///
///     shape    as that of a Quad, never flipped
///     corner   bits 0-4, 5-9     how far it moves along x and z, in 32nds of a voxel, plus 16
///              bits 10-16        how far it moves along y, in 64ths of a voxel, plus 64
///              bits 17-23, 24-30 the x and z of the normal, in 63rds, plus 64
///              bit 31            the normal points down
struct FluidQuad {
  std::uint32_t shape;
  std::uint32_t voxel;  ///< With no condition.
  std::array<std::uint32_t, 4> corners;

  Quad face() const { return {shape, voxel}; }
  /// In the chunk's voxels.
  Vec3 corner(int index) const;
};

static_assert(sizeof(FluidQuad) == 24);

/// The surface of the middle chunk's fluids, which slopes as their fill levels do. Where a corner moves depends only
/// on the voxels within two of it, so the surface is closed across chunks. Level stretches merge. Any number of threads
/// may call this at once.
std::vector<FluidQuad> mesh_fluids(const Neighbourhood& around, const Palette& palette);

}  // namespace talus
