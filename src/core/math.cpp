#include "talus/core/math.hpp"

namespace talus {

Mat3 camera_axes(const Vec3& look) {
  const Vec3 level = glm::cross(look, Vec3(0, 1, 0));
  const Vec3 right = glm::length(level) > 1e-6F ? glm::normalize(level) : Vec3(1, 0, 0);
  return {right, glm::cross(right, look), look};
}

}  // namespace talus
