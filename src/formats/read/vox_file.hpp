#pragma once

#include <array>
#include <map>
#include <set>

#include "formats/read/model_builder.hpp"

namespace talus::formats {

/// Takes a point p to `shift` + `signs` · (p[axes.x], p[axes.y], p[axes.z]).
struct VoxTransform {
  IVec3 axes{0, 1, 2};
  WideVec3 signs{1};
  WideVec3 shift{0};

  WideVec3 turn(const WideVec3& p) const { return signs * WideVec3(p[axes.x], p[axes.y], p[axes.z]); }
  /// This after `inner`.
  VoxTransform operator*(const VoxTransform& inner) const {
    return {{inner.axes[axes.x], inner.axes[axes.y], inner.axes[axes.z]}, turn(inner.signs), shift + turn(inner.shift)};
  }
};

/// The chunks of a MagicaVoxel file, in its own axes and at its first frame.
struct VoxFile {
  struct Shape {
    IVec3 size;
    IBox bounds;
    std::vector<ModelCell> cells;  ///< Each swatch is a colour index.
  };

  struct Node {
    std::string_view name;
    bool hidden = false;
    int layer = -1;
    VoxTransform transform;
    std::vector<int> children;
    std::optional<int> shape;
  };

  static Result<VoxFile> parse(std::string_view bytes);

  std::vector<Shape> shapes;
  std::map<int, Node> nodes;
  std::set<int> hidden_layers;
  std::array<Swatch, 256> swatches;  ///< By colour index.
};

}  // namespace talus::formats
