#pragma once

#include <cstdint>
#include <limits>

#include "talus/core/math.hpp"

namespace talus::gen {

/// A turn about the vertical, which takes (x, z) to (x·cos − z·sin, x·sin + z·cos).
struct Yaw {
  double cos = 1;
  double sin = 0;

  /// Exact at quarter turns, and the same bits on every platform.
  static Yaw from_degrees(double degrees);
  /// The turn that takes +x to the direction (x, z); none if that is zero.
  static Yaw towards(const DVec2& direction);
  DVec3 turn(const DVec3& v) const { return {v.x * cos - v.z * sin, v.y, v.x * sin + v.z * cos}; }
  Yaw then(const Yaw& next) const { return {cos * next.cos - sin * next.sin, cos * next.sin + sin * next.cos}; }
  Yaw inverse() const { return {cos, -sin}; }
};

/// Scales, turns, leans and then moves.
struct Transform {
  DVec3 position{0};
  Yaw yaw;
  double scale = 1;
  DVec2 lean{0};  ///< How far x and z shift for each metre of height.

  DVec3 apply(const DVec3& point) const {
    const DVec3 turned = yaw.turn(point * scale);
    return turned + DVec3(lean.x, 0, lean.y) * turned.y + position;
  }
};

/// The voxel sizes, in metres, at which something exists: above `finer` and up to `coarsest`.
struct VoxelSizes {
  double finer = 0;
  double coarsest = std::numeric_limits<double>::infinity();

  bool contains(double size) const { return size > finer && size <= coarsest; }
  VoxelSizes within(const VoxelSizes& other) const {
    return {glm::max(finer, other.finer), glm::min(coarsest, other.coarsest)};
  }
};

enum class OpShape : std::uint8_t { box, cylinder, sphere, capsule, gable };
enum class OpMode : std::uint8_t { add, cut, paint };

class Stamp;

/// One solid that is added to the world, cut from it or painted onto it. Lengths are metres.
struct Op {
  OpShape shape = OpShape::box;
  OpMode mode = OpMode::add;
  std::uint8_t material = 0;
  DVec3 center{0};  ///< A capsule's start.
  DVec3 half{0};    ///< Of a box or gable. Cylinders and spheres use only y.
  DVec3 end{0};     ///< Of a capsule.
  double radius = 0;
  double end_radius = 0;  ///< At the top of a cylinder or the end of a capsule.
  double thickness = 0;   ///< If positive, a box is only its four walls and a gable only its two slopes.
  double grain = 0;       ///< Spheres and cylinders are made of cubes of about this size.
  double blend = 0;       ///< The width of the fillet between an added solid and what is there.
  Yaw yaw;
  VoxelSizes sizes;
  const Stamp* stamp = nullptr;  ///< If not null, a box holds a model's voxels, which only `Level::generate` draws.

  /// A lean moves its points, and leaves its axes upright.
  Op transformed(const Transform& transform) const;
  /// Of the solid, without the fillet.
  DBox bounds() const;
  /// Negative inside. Exact for boxes, and close near the surface of the other shapes.
  double distance(const DVec3& point) const;
};

/// The union of two solids at distances `a` and `b`, with a fillet of width `blend`.
double blended_union(double a, double b, double blend);

}  // namespace talus::gen
