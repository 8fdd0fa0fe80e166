#pragma once

#include "gen/ops.hpp"
#include "gen/terrain.hpp"

namespace talus::gen {

/// An op measured in voxels. One that adds is never thinner than a voxel, and its voxels are 6-connected.
class VoxelOp {
 public:
  /// `op` is in metres from the world's origin.
  VoxelOp(const Op& op, double voxel_size);

  /// It changes no voxel outside these.
  const IBox& bounds() const { return bounds_; }

  void draw(const IVec3& chunk, Indices& indices) const;

 private:
  Op op_;
  IBox bounds_;
};

}  // namespace talus::gen
