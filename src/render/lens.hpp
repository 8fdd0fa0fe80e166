#pragma once

#include <glm/trigonometric.hpp>
#include <glm/vec4.hpp>

#include <cmath>

#include "talus/render/detail/renderer.hpp"

namespace talus {

/// How a frame's camera projects points, which are metres from its eye.
struct Lens {
  Mat3 axes{1};
  Vec2 reach{1};  ///< From the centre of the picture to its edges, at a distance of 1.

  Lens() = default;
  explicit Lens(const Frame& frame)
      : axes(camera_axes(frame.camera)),
        reach(Vec2(frame.render_size) *
              static_cast<float>(std::tan(glm::radians(frame.field_of_view) / 2) / frame.render_size.y)) {}

  /// Gives clip x, y or w. `shift` moves the picture, in clip space.
  glm::vec4 row(int axis, float shift = 0) const {
    return {axis == 2 ? axes[2] : axes[axis] / reach[axis] + axes[2] * shift, 0};
  }

  /// False if a box is wholly beyond one side of the picture.
  bool may_see(const DBox& box) const {
    for (const int axis : {0, 1}) {
      for (const float side : {-1.0F, 1.0F}) {
        const DVec3 inwards = axes[2] * reach[axis] + axes[axis] * side;
        if (glm::dot(inwards, box.centre()) + glm::dot(glm::abs(inwards), box.size()) / 2 < 0) return false;
      }
    }
    return true;
  }
};

}  // namespace talus
