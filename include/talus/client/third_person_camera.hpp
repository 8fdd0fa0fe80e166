#pragma once

#include <optional>

#include "talus/host/snapshot.hpp"

namespace talus {

/// Looks at something from a distance, and comes nearer rather than go behind a wall.
class ThirdPersonCamera {
 public:
  /// `target` is in the open. It sees through small bodies and through `ignored`. `elapsed` is the seconds since the
  /// last call: it eases after the target's height, and back out from a wall.
  Viewpoint follow(const Snapshot& world, const DVec3& target, const Vec3& look, double distance, double elapsed,
                   VolumeId ignored = terrain_id);

 private:
  std::optional<double> height_;
  double distance_ = 0;
};

}  // namespace talus
