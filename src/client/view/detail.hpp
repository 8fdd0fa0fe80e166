#pragma once

#include <optional>
#include <span>
#include <vector>

#include "client/view/edit_foci.hpp"

namespace talus {

/// What the detail levels are made of.
struct TerrainStyle {
  static constexpr int cube_levels = 4;

  double net_cells = 0;  ///< How many of its cells a level of nets reaches. With 0, every level is cubes.
  bool smooth = false;
  double prop_heights = 0;  ///< Props show to this many times their height.

  /// In `smooth` the cubes are not drawn: they carry the fluids, stop light and grow plants.
  bool has_cubes(int lod) const { return net_cells == 0 || lod < cube_levels; }
  bool has_nets(int lod) const { return net_cells > 0 && (smooth || lod >= cube_levels); }
  bool operator==(const TerrainStyle&) const = default;
};

/// How much of the terrain is wanted, and how finely.
struct Detail {
  double view_distance = 800;  ///< Metres.
  double full_voxels = 660;    ///< Level 0 reaches this many voxels from the camera,
  double ring_voxels = 280;    ///< and each coarser level of cubes this many of its own.
  TerrainStyle style;
  int focus_levels = 0;  ///< The most extra levels that a level's foci get.
  double scale = 1;      ///< Up to 1. Pulls in every ring but the outermost, and leaves their number as it is.
  int finest_lod = 0;    ///< No block of a finer level is wanted.
  /// For a single picture, from its centre to its edges at a distance of 1. What is outside the picture then stays
  /// coarse, nothing is made only to be shown meanwhile, and the result does not depend on earlier cameras.
  std::optional<Vec2> still;

  bool operator==(const Detail&) const = default;
};

/// Which blocks are wanted. A block is 2³ chunks of one level, and replaces the chunk of the next coarser level that
/// has its position. Each level is measured from an anchor, which stays until the eye is some of its cells away, so
/// pacing to and fro remeshes nothing.
class Rings {
 public:
  Rings() = default;
  /// Anchors are kept from `earlier` where they can be. `edits` must outlive it.
  Rings(const Detail& detail, double voxel_size, const Viewpoint& camera, std::span<const gen::DetailPlan::Focus> foci,
        const EditFoci& edits, const Rings& earlier);

  int levels() const { return static_cast<int>(reach_.size()); }
  const DVec3& eye() const { return eye_; }
  /// Every block of the coarsest level that can be wanted.
  IBox roots() const;
  bool wants(const IVec3& block, int lod) const;
  /// Lower is sooner: the coarsest level, then nearest first in proportion to each ring, so a block comes after the one
  /// that it refines, and what is ahead before what is behind.
  double urgency(const IVec3& block, int lod, const Vec3& look) const;
  /// Whether a live camera has moved far enough from this one to want other blocks.
  bool is_far_from(const DVec3& eye) const;
  /// Always, unless this is for a still.
  bool in_picture(const DBox& box) const;

  /// How many times a focus or an edit doubles the reach of a block.
  int extra_levels(const IVec3& block, int lod) const;
  /// The metres from the eye between which a block's nets turn into those that will replace them.
  Vec2 morph(const IVec3& block, int lod) const;
  bool morphs_like(const Rings& other) const {
    return reach_ == other.reach_ && foci_ == other.foci_ && edits_revision_ == other.edits_revision_;
  }
  /// Whether `wants` answers alike for every block of a level.
  bool wants_like(const Rings& other, int lod) const {
    return morphs_like(other) && finest_lod_ == other.finest_lod_ && planes_.empty() && other.planes_.empty() &&
           anchors_[lod] == other.anchors_[lod];
  }

 private:
  double cell(int lod) const;
  DBox box_of(const IVec3& block, int lod) const;

  double voxel_size_ = 1;
  DVec3 eye_{0};
  TerrainStyle style_;
  int finest_lod_ = 0;
  std::vector<double> reach_;   // Metres, by level.
  std::vector<DVec3> anchors_;  // By level.
  std::vector<std::pair<DBox, int>> foci_;
  const EditFoci* edits_ = nullptr;
  std::uint64_t edits_revision_ = 0;
  std::vector<DVec3> planes_;  // Of a still's frustum, facing inwards.
};

}  // namespace talus
