#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "talus/gen/ops.hpp"

namespace talus::gen {

inline constexpr double max_grain = 1;  ///< Metres.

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
