#include "talus/core/math.hpp"

namespace talus {

Mat3 camera_axes(const Vec3& look) {
  const Vec3 level = glm::cross(look, Vec3(0, 1, 0));
  const Vec3 right = glm::length(level) > 1e-6F ? glm::normalize(level) : Vec3(1, 0, 0);
  return {right, glm::cross(right, look), look};
}

Mat3 camera_axes(const Viewpoint& camera) {
  const Mat3 level = camera_axes(camera.look);
  const float cosine = glm::cos(camera.roll);
  const float sine = glm::sin(camera.roll);
  return {level[0] * cosine + level[1] * sine, level[1] * cosine - level[0] * sine, level[2]};
}

}  // namespace talus
