#pragma once

#include <cmath>

#include "talus/core/hash.hpp"
#include "talus/core/math.hpp"

namespace talus {

/// Of any force, torque, impulse or term of a joint that a game gives. Its square is still a finite float.
inline constexpr double largest_term = 1e15;

/// `vector`, shortened to `limit` if it is longer.
inline Vec3 limited(const Vec3& vector, float limit) {
  if (glm::dot(vector, vector) <= limit * limit) return vector;
  return Vec3(glm::normalize(DVec3(vector)) * static_cast<double>(limit));
}

inline Vec3 direction_or_up(const Vec3& offset) {
  return glm::length(offset) > 1e-4F ? glm::normalize(offset) : Vec3(0, 1, 0);
}

inline Vec3 any_perpendicular(const Vec3& unit) {
  return glm::normalize(glm::cross(unit, std::abs(unit.y) > 0.5F ? Vec3(1, 0, 0) : Vec3(0, 1, 0)));
}

/// A point of the cube from -1 to 1.
inline Vec3 scatter(Random& random) { return {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)}; }

/// By Newton's method: a library's would differ between platforms.
inline double cube_root(double value) {
  double root = std::sqrt(std::sqrt(value));
  for (int i = 0; i < 16 && root > 0; ++i) root = (2 * root + value / (root * root)) / 3;
  return root;
}

}  // namespace talus
