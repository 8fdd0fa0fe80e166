#pragma once

#include <variant>

#include "talus/core/math.hpp"

namespace talus {

struct Sphere {
  DVec3 centre{0};
  double radius = 0;
};

struct Capsule {
  DVec3 a{0};
  DVec3 b{0};
  double radius = 0;
};

/// In metres. A shape holds the voxels whose centres are inside it: boxes are half-open and round shapes closed, to
/// a millionth of a voxel.
using Shape = std::variant<DBox, Sphere, Capsule>;

DBox bounds_of(const Shape& shape);

}  // namespace talus
