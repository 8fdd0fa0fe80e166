#pragma once

#include <optional>
#include <vector>

#include "talus/core/math.hpp"

namespace talus {

/// How much of the terrain is wanted, and how finely.
struct Detail {
  double view_distance = 800;  ///< Metres.
  double full_voxels = 660;    ///< Level 0 reaches this many voxels from the camera,
  double ring_voxels = 280;    ///< and each coarser level this many of its own.
  double scale = 1;            ///< Up to 1. Pulls in every ring but the outermost, and leaves their number as it is.
  /// For a single picture, from its centre to its edges at a distance of 1. What is outside the picture then stays
  /// coarse, nothing is made only to be shown meanwhile, and the result does not depend on earlier cameras.
  std::optional<Vec2> still;

  bool operator==(const Detail&) const = default;
};

/// Which blocks are wanted from one viewpoint. A block is 2³ chunks of one level, and replaces the chunk of the next
/// coarser level that has its position.
class Rings {
 public:
  Rings() = default;
  /// `scale` multiplies that of `detail`.
  Rings(const Detail& detail, double voxel_size, const Viewpoint& camera, double scale);

  int levels() const { return static_cast<int>(reach_.size()); }
  /// Every block of the coarsest level that can be wanted.
  IBox roots() const;
  /// A block that is `present` is kept a little beyond its ring, so that pacing to and fro remeshes nothing.
  bool wants(const IVec3& block, int lod, bool present) const;
  /// Lower is sooner: nearest first in proportion to each ring, so a block comes after the one that it refines, and
  /// what is ahead before what is behind.
  double urgency(const IVec3& block, int lod, const Vec3& look) const;
  /// Whether a live camera has moved far enough from this one to want other blocks.
  bool is_far_from(const DVec3& eye) const;

 private:
  DBox from_eye(const IVec3& block, int lod) const;
  bool in_picture(const DBox& box) const;

  double voxel_size_ = 1;
  DVec3 eye_{0};
  std::vector<double> reach_;  // Metres, by level.
  std::vector<DVec3> planes_;  // Of a still's frustum, facing inwards.
};

}  // namespace talus
