// Physics::add_rope.
#include <algorithm>
#include <cmath>

#include "physics/dynamics/dynamics.hpp"
#include "physics/vectors.hpp"
#include "talus/physics/physics.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

constexpr double thickness = 0.2;  // Metres.
constexpr int max_segments = 1000;

}  // namespace

Result<std::vector<VolumeId>> Physics::add_rope(const RopeOptions& options) {
  const double voxel_size = dynamics_->world.voxel_size();
  TALUS_TRY(check_position(options.from));
  TALUS_TRY(check_position(options.to));
  if (options.segments < 1 || options.segments > max_segments)
    return fail("a rope has 1 to {} segments, not {}", max_segments, options.segments);
  const DVec3 stride = (options.to - options.from) / static_cast<double>(options.segments);
  const double spacing = glm::length(stride);
  if (!(spacing >= voxel_size * (1 - 1e-6))) {
    return fail("the rope is too short: each of its {} segments needs a voxel's length, {} m", options.segments,
                voxel_size);
  }
  const double width = std::max(1.0, std::round(thickness / voxel_size)) * voxel_size;
  const DVec3 size(width, std::floor(spacing / voxel_size + 1e-6) * voxel_size, width);
  const Vec3 along(stride / spacing);
  const Vec3 across = any_perpendicular(along);
  BodyOptions segment{.boxes = {{DVec3(0), size}}, .voxel = options.voxel};
  segment.pose.rotation = glm::normalize(glm::quat_cast(Mat3(across, along, glm::cross(across, along))));

  std::vector<VolumeId> segments;
  for (int i = 0; i < options.segments; ++i) {
    segment.pose.position = options.from + stride * (i + 0.5) - segment.pose.basis() * (size / 2.0);
    // All segments are alike, so only the first can fail, before anything has changed.
    const Result<VolumeId> id = add_body(segment);
    TALUS_TRY(id);
    const DVec3 anchor = options.from + stride * static_cast<double>(i);
    if (i > 0 || options.pinned) {
      TALUS_ASSERT(add_joint({JointKind::ball, {i > 0 ? segments.back() : terrain_id, *id}, {anchor, anchor}}));
    }
    segments.push_back(*id);
  }
  return segments;
}

}  // namespace talus
