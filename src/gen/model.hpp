#pragma once

#include <string>
#include <vector>

#include "talus/gen/features.hpp"

namespace talus::gen {

inline constexpr double max_grain = 1;  ///< Metres.

/// How far beyond its bounds an op may change voxels, in metres: thin ops are widened, and grains stick out.
constexpr double spill(double voxel_size) { return 2 * voxel_size + max_grain; }

/// The box in which an op has any effect.
inline DBox influence(const Op& op) { return op.bounds().grown(op.blend); }

/// One look of a prefab or a prop.
struct Model {
  std::vector<Op> ops;
  double reach = 0;   ///< How far it extends sideways from its origin.
  double bottom = 0;  ///< And down and up; the origin is between the two.
  double top = 0;

  explicit Model(std::vector<Op> all_ops);
  /// Holds it, wherever `transform` puts it.
  DBox bounds(const Transform& transform) const;
  /// The tight box around what it adds, or else around all of it, as an op.
  Op outline() const;
  /// Appends the ops that exist at a voxel size and reach a box.
  void place(const Transform& transform, const DBox& box, double voxel_size, std::vector<Op>& out) const;
};

struct Prefab {
  std::string name;
  std::vector<Model> variants;
  std::vector<AuthoredShape> shapes;  ///< One for each op that is written, at no placement.
};

/// A model somewhere in the world.
struct Instance {
  const Model* model;
  Transform transform;
  DBox bounds;
};

}  // namespace talus::gen
