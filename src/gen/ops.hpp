#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "talus/core/math.hpp"

namespace talus::gen {

/// A turn about the vertical, which takes (x, z) to (x·cos − z·sin, x·sin + z·cos).
struct Yaw {
  double cos = 1;
  double sin = 0;

  /// Exact at quarter turns, and the same bits on every platform.
  static Yaw from_degrees(double degrees);
  DVec3 turn(const DVec3& v) const { return {v.x * cos - v.z * sin, v.y, v.x * sin + v.z * cos}; }
  Yaw then(const Yaw& next) const { return {cos * next.cos - sin * next.sin, cos * next.sin + sin * next.cos}; }
};

/// Scales, then turns, then moves.
struct Transform {
  DVec3 position{0};
  Yaw yaw;
  double scale = 1;

  DVec3 apply(const DVec3& point) const { return yaw.turn(point * scale) + position; }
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

inline constexpr double max_grain = 1;  ///< Metres.

enum class OpShape : std::uint8_t { box, cylinder, sphere, capsule, gable };
enum class OpMode : std::uint8_t { add, cut, paint };

class Stamp;

/// One solid that is added to the world, cut from it or painted onto it.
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
  Yaw yaw;
  VoxelSizes sizes;
  const Stamp* stamp = nullptr;  ///< If not null, a box holds this instead of its material.

  Op transformed(const Transform& transform) const;
  DBox bounds() const;
};

/// How far beyond its bounds an op may change voxels, in metres: thin ops are widened, and grains stick out.
constexpr double spill(double voxel_size) { return 2 * voxel_size + max_grain; }

/// One look of a prefab.
struct Model {
  std::vector<Op> ops;
  double reach = 0;  ///< How far it extends sideways from its origin.

  explicit Model(std::vector<Op> all_ops);
};

struct Prefab {
  std::string name;
  std::vector<Model> variants;
};

/// A model somewhere in the world.
struct Instance {
  const Model* model;
  Transform transform;
};

}  // namespace talus::gen
