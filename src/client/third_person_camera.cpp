#include "talus/client/third_person_camera.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

constexpr double wall_clearance = 0.2;  // Metres, as are the next two.
constexpr double most_height_lag = 1.2;
constexpr double least_blocking_body = 2;
constexpr double rising_seconds = 0.14;
constexpr double backing_seconds = 0.35;

class Sightlines {
 public:
  Sightlines(const Snapshot& world, const DBox& near, VolumeId ignored) : terrain_(world), size_(world.voxel_size) {
    for (const BodySnapshot& body : world.bodies) {
      const Volume& volume = body.volume;
      const DBox own = in_metres(volume.bounds, size_);
      if (volume.id != ignored && glm::length(own.size()) > least_blocking_body &&
          transformed(own, volume.pose.basis(), volume.pose.position).overlaps(near))
        bodies_.push_back(&volume);
    }
  }

  // The share of the way that is clear.
  double clear_share(const DVec3& from, const DVec3& to) {
    const int steps = 1 + static_cast<int>(glm::distance(from, to) / std::min(size_ / 2, 0.1));
    for (int step = 1; step <= steps; ++step) {
      if (is_blocked(glm::mix(from, to, static_cast<double>(step) / steps)))
        return static_cast<double>(step - 1) / steps;
    }
    return 1;
  }

 private:
  bool is_blocked(const DVec3& point) {
    return is_solid(terrain_.at(voxel_at(point, size_))) || std::ranges::any_of(bodies_, [&](const Volume* body) {
             const IVec3 cell = voxel_at(body->pose.to_local(point), size_);
             const ChunkRef* chunk = body->chunks->find(chunk_of(cell));
             return chunk != nullptr && is_solid((*chunk)->at(within_chunk(cell)));
           });
  }

  SnapshotTerrain terrain_;
  double size_;
  std::vector<const Volume*> bodies_;
};

}  // namespace

Viewpoint ThirdPersonCamera::follow(const Snapshot& world, const DVec3& target, const Vec3& look, double distance,
                                    double elapsed, VolumeId ignored) {
  Sightlines lines(world, DBox{target, target}.grown(distance + most_height_lag), ignored);
  const double lag = (height_.value_or(target.y) - target.y) * std::exp(-elapsed / rising_seconds);
  const DVec3 lagging(0, std::clamp(lag, -most_height_lag, most_height_lag), 0);
  const DVec3 pivot = target + lagging * lines.clear_share(target, target + lagging);

  // A cone, so that the edges of the picture are clear too.
  const DMat3 axes = camera_axes(look);
  double share = 1;
  for (const DVec2& aside : {DVec2(0), DVec2(1, 0), DVec2(-1, 0), DVec2(0, 1), DVec2(0, -1)})
    share = std::min(
        share, lines.clear_share(pivot, pivot + axes * DVec3(aside * wall_clearance, -distance - wall_clearance)));
  const double free = std::max(share * (distance + wall_clearance) - wall_clearance, 0.0);
  distance_ = height_ ? std::min(free, glm::mix(free, distance_, std::exp(-elapsed / backing_seconds))) : free;
  height_ = pivot.y;
  return {pivot - axes[2] * distance_, look};
}

}  // namespace talus
