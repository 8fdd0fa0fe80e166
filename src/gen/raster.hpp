#pragma once

#include "gen/indices.hpp"
#include "gen/model.hpp"
#include "talus/world/chunk_map.hpp"

namespace talus::gen {

/// An op measured in voxels. One that adds is never thinner than a voxel, and its voxels are 6-connected.
class VoxelOp {
 public:
  /// `op` is in metres from the world's origin.
  VoxelOp(const Op& op, double voxel_size);

  /// It changes no voxel outside these.
  const IBox& bounds() const { return bounds_; }

  int material() const { return op_.material; }
  OpMode mode() const { return op_.mode; }

  void draw(const IVec3& chunk, Indices& indices) const;

 private:
  Op op_;
  IBox bounds_;
};

/// A model alone, in voxels of `cell` metres. `entries` are what `Indices` stand for.
ChunkMap voxelise(const Model& model, double cell, std::span<const Voxel> entries);

}  // namespace talus::gen
