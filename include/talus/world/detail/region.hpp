#pragma once

#include <functional>

#include "talus/world/mask.hpp"
#include "talus/world/shape.hpp"

namespace talus {

/// The voxels of one grid that a shape holds.
class Region {
 public:
  /// `shape` is in the world, and `grid` says where the grid is.
  Region(const Shape& shape, double voxel_size, const Pose& grid = {});

  /// Holds all its voxels.
  const IBox& bounds() const { return bounds_; }

  /// Calls `visit(chunk, mask)` for each chunk with voxels both in the region and in `limit`, in a fixed order.
  void for_each_chunk(const IBox& limit, const std::function<void(const IVec3&, const Mask&)>& visit) const;

 private:
  struct Span {
    double low;
    double high;
  };

  /// Every shape is convex, so a line along x meets it in one span.
  Span span(double y, double z) const;
  Span box_span(double y, double z) const;
  Span capsule_span(double y, double z) const;
  bool may_touch(const IBox& voxels) const;
  bool covers(const IBox& voxels) const;
  Mask rasterise(const IVec3& chunk, const IBox& voxels) const;

  // All in voxels. A box stays in the world's axes, with `basis_` and `origin_` taking the grid there.
  bool is_box_;
  DBox box_;
  DMat3 basis_;
  DVec3 origin_;
  Capsule capsule_;  // In the grid's axes. A sphere is one with equal ends.
  IBox bounds_;
};

}  // namespace talus
