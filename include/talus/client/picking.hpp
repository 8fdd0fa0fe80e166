#pragma once

#include <optional>

#include "talus/host/snapshot.hpp"

namespace talus {

/// Takes pixels to the world and back.
struct Screen {
  Viewpoint camera;
  double field_of_view = 60;  ///< Vertical, in degrees.
  Vec2 size{1};               ///< Pixels.

  /// The unit direction from the camera through a pixel.
  DVec3 ray(const Vec2& pixel) const;
  /// Nothing for a point behind the camera.
  std::optional<Vec2> pixel(const DVec3& point) const;
};

/// The first solid voxel of a snapshot's terrain along the unit vector `direction`, within a finite range.
std::optional<RayHit> raycast(SnapshotTerrain& terrain, const DVec3& from, const DVec3& direction, double range);

}  // namespace talus
