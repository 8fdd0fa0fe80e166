#pragma once

#include "talus/gen/detail/outline.hpp"

namespace talus::editor {

/// A rectangle of the graph, in its own units, with y down.
struct GraphBox {
  static constexpr float width = 156;
  static constexpr float title = 38;  ///< The height of a node's name and kind.
  static constexpr float row = 17;    ///< And of each port.

  Vec2 min{0};
  Vec2 max{0};

  Vec2 input(int port) const { return {min.x, min.y + title + row * (static_cast<float>(port) + 0.5F)}; }
  Vec2 output() const { return {max.x, min.y + title / 2}; }
  bool contains(const Vec2& point) const {
    return point.x >= min.x && point.y >= min.y && point.x < max.x && point.y < max.y;
  }
};

/// A box for each node, and a frame for each scope. Wires run from left to right, no two boxes meet, and a frame holds
/// only what is in its scope.
std::vector<GraphBox> lay_out(std::span<const gen::OutlineNode> nodes);

}  // namespace talus::editor
