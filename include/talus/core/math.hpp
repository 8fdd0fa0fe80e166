#pragma once

#include <glm/common.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/quaternion_float.hpp>
#include <glm/ext/quaternion_geometric.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>

namespace talus {

// Throughout Talus, y is up and the axes are right-handed. Unless a comment says otherwise, lengths are metres, times
// seconds, masses kilograms and angles radians, and integer places are voxels.

using IVec2 = glm::ivec2;
using IVec3 = glm::ivec3;
using Vec2 = glm::vec2;
using Vec3 = glm::vec3;
using DVec2 = glm::dvec2;
using DVec3 = glm::dvec3;
using Mat3 = glm::mat3;
using DMat3 = glm::dmat3;
using Quat = glm::quat;  ///< Its constructor takes w first.
using DQuat = glm::dquat;

template <class T>
constexpr T min_component(const glm::vec<3, T>& v) {
  return glm::min(v.x, glm::min(v.y, v.z));
}

template <class T>
constexpr T max_component(const glm::vec<3, T>& v) {
  return glm::max(v.x, glm::max(v.y, v.z));
}

/// An axis-aligned box that holds `min` and excludes `max`.
template <class T>
struct Bounds {
  using Point = glm::vec<3, T>;
  Point min{0};
  Point max{0};

  bool empty() const { return min.x >= max.x || min.y >= max.y || min.z >= max.z; }
  Point size() const { return max - min; }
  Point centre() const { return min + size() / T(2); }
  bool contains(const Point& p) const {
    return p.x >= min.x && p.y >= min.y && p.z >= min.z && p.x < max.x && p.y < max.y && p.z < max.z;
  }
  bool contains(const Bounds& b) const {
    return b.min.x >= min.x && b.min.y >= min.y && b.min.z >= min.z && b.max.x <= max.x && b.max.y <= max.y &&
           b.max.z <= max.z;
  }
  bool overlaps(const Bounds& b) const {
    return min.x < b.max.x && b.min.x < max.x && min.y < b.max.y && b.min.y < max.y && min.z < b.max.z &&
           b.min.z < max.z;
  }
  Bounds intersection(const Bounds& b) const { return {glm::max(min, b.min), glm::min(max, b.max)}; }
  /// The smallest box that holds both. An empty box adds nothing.
  Bounds merged(const Bounds& b) const {
    if (empty()) return b;
    return b.empty() ? *this : Bounds{glm::min(min, b.min), glm::max(max, b.max)};
  }
  Bounds grown(T margin) const { return {min - margin, max + margin}; }
  Bounds moved(const Point& offset) const { return {min + offset, max + offset}; }
  bool operator==(const Bounds&) const = default;
};

using IBox = Bounds<int>;
using DBox = Bounds<double>;

/// Calls `visit(IVec3)` for every cell, x fastest, then z, then y.
template <class Visit>
void for_each_cell(const IBox& box, Visit&& visit) {
  for (int y = box.min.y; y < box.max.y; ++y) {
    for (int z = box.min.z; z < box.max.z; ++z) {
      for (int x = box.min.x; x < box.max.x; ++x) visit(IVec3(x, y, z));
    }
  }
}

/// The box around `box` after it is turned about the origin and moved.
inline DBox transformed(const DBox& box, const DMat3& rotation, const DVec3& translation) {
  const DVec3 centre = rotation * box.centre() + translation;
  const DVec3 half = DMat3(glm::abs(rotation[0]), glm::abs(rotation[1]), glm::abs(rotation[2])) * (box.size() * 0.5);
  return {centre - half, centre + half};
}

/// Zero for a point inside.
inline double distance_to(const DBox& box, const DVec3& point) {
  return glm::distance(glm::clamp(point, box.min, box.max), point);
}

/// Where a frame is in the world: turned about its origin, which then moves to `position` (metres).
struct Pose {
  DVec3 position{0};
  Quat rotation{1, 0, 0, 0};

  DMat3 basis() const { return glm::mat3_cast(glm::normalize(DQuat(rotation))); }
  DVec3 to_world(const DVec3& local) const { return basis() * local + position; }
  DVec3 to_local(const DVec3& world) const { return (world - position) * basis(); }
};

/// A point of view.
struct Viewpoint {
  DVec3 position{0};    ///< Metres.
  Vec3 look{0, 0, -1};  ///< A unit direction.
  float roll = 0;       ///< About `look`, with the right side going up. It is for show: commands and saves have none.
};

/// The axes of a camera: its right, its up and its look.
Mat3 camera_axes(const Vec3& look);
Mat3 camera_axes(const Viewpoint& camera);

}  // namespace talus
