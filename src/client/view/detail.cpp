#include "client/view/detail.hpp"

#include <algorithm>
#include <cmath>

#include "talus/core/coordinates.hpp"
#include "talus/render/renderer.hpp"

namespace talus {
namespace {

constexpr int block_edge = 2 * chunk_edge;
constexpr double least_growth = 1.3;  // From one ring to the next.
constexpr double lingering = 1.1;
// What is outside a still matters only for its shadow.
constexpr double unseen_reach = 0.25;
constexpr double voxels_between_choices = 12;

double distance_to(const DBox& box) { return glm::length(glm::clamp(DVec3(0), box.min, box.max)); }

}  // namespace

Rings::Rings(const Detail& detail, double voxel_size, const Viewpoint& camera, double scale)
    : voxel_size_(voxel_size), eye_(camera.position) {
  for (double reach = detail.full_voxels * voxel_size; reach * least_growth < detail.view_distance;) {
    reach_.push_back(reach * detail.scale * scale);
    reach = std::max(reach * least_growth, std::ldexp(detail.ring_voxels * voxel_size, levels()));
  }
  reach_.push_back(detail.view_distance);

  if (!detail.still) return;
  const DMat3 axes(camera_axes(camera.look));
  for (const int axis : {0, 1}) {
    for (const double side : {-1.0, 1.0})
      planes_.push_back(axes[2] * double{(*detail.still)[axis]} + axes[axis] * side);
  }
}

IBox Rings::roots() const {
  const double reach = reach_.back() * lingering;
  return voxels_touching({eye_ - reach, eye_ + reach}, std::ldexp(block_edge * voxel_size_, levels() - 1));
}

DBox Rings::from_eye(const IVec3& block, int lod) const {
  return in_metres({block, block + 1}, std::ldexp(block_edge * voxel_size_, lod)).moved(-eye_);
}

bool Rings::in_picture(const DBox& box) const {
  return std::ranges::all_of(planes_, [&](const DVec3& plane) {
    return glm::dot(plane, box.centre()) + glm::dot(glm::abs(plane), box.size()) / 2 >= 0;
  });
}

bool Rings::wants(const IVec3& block, int lod, bool present) const {
  const DBox box = from_eye(block, lod);
  if (planes_.empty()) return distance_to(box) < reach_[lod] * (present ? lingering : 1);
  return distance_to(box) < reach_[lod] * (in_picture(box) ? 1 : unseen_reach);
}

double Rings::urgency(const IVec3& block, int lod, const Vec3& look) const {
  const DBox box = from_eye(block, lod);
  const bool behind = glm::dot(DVec3(look), box.centre()) + glm::dot(glm::abs(DVec3(look)), box.size()) / 2 < 0;
  return distance_to(box) / reach_[lod] * (behind ? 3 : 1) - 0.05 * lod;
}

bool Rings::is_far_from(const DVec3& eye) const {
  return glm::distance(eye, eye_) > voxels_between_choices * voxel_size_;
}

}  // namespace talus
