#pragma once

#include <vector>

#include "elements/masks.hpp"
#include "talus/world/shape.hpp"

namespace talus {

/// The voxels in which fluids, powders and fire go on: those that any of a few boxes or spheres holds.
class ActiveArea {
 public:
  enum class Cover { none, part, whole };

  explicit ActiveArea(double voxel_size) : voxel_size_(voxel_size) {}
  void set(std::vector<Shape> shapes) { shapes_ = std::move(shapes); }

  bool holds_point(const DVec3& metres) const;
  bool holds(const IVec3& cell) const { return holds_point((DVec3(cell) + 0.5) * voxel_size_); }
  Cover cover(const IBox& voxels) const;
  /// Narrows some voxels of a terrain chunk to those that it holds. Returns whether any are left.
  bool clip(const IVec3& chunk, Mask& voxels) const;
  /// Takes the terrain voxels that it holds out of a set.
  VoxelSet take(VoxelSet& voxels) const;
  std::int64_t count(const VoxelSet& voxels) const;

 private:
  double voxel_size_;
  std::vector<Shape> shapes_;
};

}  // namespace talus
