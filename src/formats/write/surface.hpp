#pragma once

#include "formats/write/writers.hpp"

namespace talus::formats {

/// Triangles, anticlockwise from outside. Lengths are cells.
struct Surface {
  std::vector<Vec3> positions;
  std::vector<Vec3> normals;
  std::vector<std::uint32_t> indices;
};

/// The outside of a model, by swatch. Faces merge into rectangles, and each has a vertex wherever another's corner lies
/// on its edge, so the whole is watertight.
Result<std::map<std::size_t, Surface>> build_surfaces(const Writing& writing);

}  // namespace talus::formats
