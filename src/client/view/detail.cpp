#include "client/view/detail.hpp"

#include <algorithm>
#include <cmath>

#include "talus/render/detail/far_terrain.hpp"
#include "talus/render/detail/renderer.hpp"

namespace talus {
namespace {

constexpr int block_edge = 2 * chunk_edge;
constexpr double least_growth = 1.3;  // From one ring to the next.
constexpr double least_net_growth = 1.5;
// What is outside a still matters only for its shadow.
constexpr double unseen_reach = 0.25;
constexpr double anchor_slack = 12;     // Cells.
constexpr double finer_overhang = 48;   // Cells by which blocks of the next finer level reach beyond their ring.
constexpr double shortest_morph = 0.2;  // Of a ring's reach.

}  // namespace

Rings::Rings(const Detail& detail, double voxel_size, const Viewpoint& camera,
             std::span<const gen::DetailPlan::Focus> foci, const EditFoci& edits, const Rings& earlier)
    : voxel_size_(voxel_size),
      eye_(camera.position),
      style_(detail.style),
      finest_lod_(detail.finest_lod),
      edits_(&edits),
      edits_revision_(edits.revision()) {
  for (double reach = detail.full_voxels * voxel_size;
       reach * least_growth < detail.view_distance && levels() + 1 < FarTerrain::max_lod;) {
    reach_.push_back(reach * detail.scale);
    reach = style_.has_nets(levels()) ? std::max(reach * least_net_growth, style_.net_cells * cell(levels()))
                                      : std::max(reach * least_growth, detail.ring_voxels * cell(levels()));
  }
  reach_.push_back(detail.view_distance);

  for (int lod = 0; lod < levels(); ++lod) {
    const bool sticks = !detail.still && lod < earlier.levels() &&
                        glm::distance(earlier.anchors_[lod], eye_) <= anchor_slack * cell(lod);
    anchors_.push_back(sticks ? earlier.anchors_[lod] : eye_);
  }
  for (const auto& [box, extra] : foci) foci_.emplace_back(box, std::min(extra, detail.focus_levels));

  if (!detail.still) return;
  const DMat3 axes(camera_axes(camera));
  for (const int axis : {0, 1}) {
    for (const double side : {-1.0, 1.0})
      planes_.push_back(axes[2] * double{(*detail.still)[axis]} + axes[axis] * side);
  }
}

double Rings::cell(int lod) const { return voxel_size_ * (1 << lod); }

DBox Rings::box_of(const IVec3& block, int lod) const { return in_metres({block, block + 1}, block_edge * cell(lod)); }

IBox Rings::roots() const {
  const int top = levels() - 1;
  const double reach = reach_[top] + anchor_slack * cell(top);
  return voxels_touching({anchors_[top] - reach, anchors_[top] + reach}, block_edge * cell(top));
}

bool Rings::in_picture(const DBox& box) const {
  return std::ranges::all_of(planes_, [&](const DVec3& plane) {
    return glm::dot(plane, box.centre() - eye_) + glm::dot(glm::abs(plane), box.size()) / 2 >= 0;
  });
}

int Rings::extra_levels(const IVec3& block, int lod) const {
  if (style_.has_cubes(lod)) return 0;
  double extra = edits_->extra_levels(block, lod);
  for (const auto& [focus, most] : foci_) {
    const DBox box = box_of(block, lod);
    const double gap = glm::length(glm::max(glm::max(focus.min - box.max, box.min - focus.max), 0.0));
    extra = std::max(extra, most - std::ceil(gap / box.size().x));
  }
  return static_cast<int>(extra);
}

bool Rings::wants(const IVec3& block, int lod) const {
  if (lod < finest_lod_ && lod + 1 < levels()) return false;
  const DBox box = box_of(block, lod);
  // The horizon must be whole wherever the eye is within its anchor's slack.
  const double reach = lod + 1 < levels() ? reach_[lod] * (1 << extra_levels(block, lod))
                       : planes_.empty()  ? reach_[lod] + anchor_slack * cell(lod)
                                          : reach_[lod];
  return distance_to(box, anchors_[lod]) < reach * (in_picture(box) ? 1 : unseen_reach);
}

Vec2 Rings::morph(const IVec3& block, int lod) const {
  if (lod + 1 == levels()) return Seams().morph;
  const double end = std::max(reach_[lod] - anchor_slack * cell(lod), reach_[lod] / 2);
  const double finer_end = (lod > 0 ? reach_[lod - 1] : reach_[0] / 2) + finer_overhang * cell(lod);
  return DVec2(std::min(finer_end, end - shortest_morph * reach_[lod]), end) * double(1 << extra_levels(block, lod));
}

double Rings::urgency(const IVec3& block, int lod, const Vec3& look) const {
  const DBox box = box_of(block, lod);
  const bool behind = glm::dot(DVec3(look), box.centre() - eye_) + glm::dot(glm::abs(DVec3(look)), box.size()) / 2 < 0;
  return distance_to(box, eye_) / reach_[lod] * (behind ? 3 : 1) - (lod + 1 == levels() ? 5 : 0.05 * lod);
}

bool Rings::is_far_from(const DVec3& eye) const {
  return anchors_.empty() || glm::distance(eye, anchors_[0]) > anchor_slack * voxel_size_;
}

}  // namespace talus
