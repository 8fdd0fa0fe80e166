#pragma once

#include <optional>

#include "talus/client/picking.hpp"

namespace talus::editor {

struct Ray {
  DVec3 from{0};
  DVec3 direction{0, 0, -1};  ///< A unit vector.
};

/// A screen for drawing handles on, which also takes lines and sizes.
class Lens {
 public:
  /// `field_of_view` is vertical, in degrees.
  Lens(const Viewpoint& eye, double field_of_view, const Vec2& size);

  Ray ray(const Vec2& point) const { return {eye(), screen_.ray(point)}; }
  /// Nothing for what is behind the eye.
  std::optional<Vec2> project(const DVec3& point) const {
    return depth(point) < nearest / 2 ? std::nullopt : screen_.pixel(point);
  }
  /// The part of a line that is before the eye.
  std::optional<std::pair<Vec2, Vec2>> project(DVec3 from, DVec3 to) const;
  /// How long a thing at `point` is that takes one unit of the picture.
  double metres_per_unit(const DVec3& point) const { return glm::max(depth(point), nearest) / focal_; }
  const DVec3& eye() const { return screen_.camera.position; }

 private:
  static constexpr double nearest = 0.05;  // Metres.

  double depth(const DVec3& point) const { return glm::dot(point - eye(), DVec3(screen_.camera.look)); }

  Screen screen_;
  double focal_;
};

}  // namespace talus::editor
