#pragma once

#include <array>
#include <optional>
#include <vector>

#include "talus/nav/nav_grid.hpp"

namespace talus {

/// The graph of a NavGrid. A node is a place to stand: x in its lowest byte, z in the next, and then its layer, which
/// counts the floors of its column from the lowest.
struct Floors {
  using Node = std::uint32_t;
  static constexpr int layers = 4;
  static constexpr Node layer_step = 1 << 16;
  static constexpr Node nodes = layers * layer_step;
  static constexpr std::uint8_t wet = 255;
  /// The straight ones first. Each is beside its opposite.
  static constexpr std::array<std::array<int, 2>, 8> directions{
      {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, -1}, {1, -1}, {-1, 1}}};

  struct Floor {
    std::uint8_t y = 0;         ///< In the window.
    std::uint8_t headroom = 0;  ///< Voxels; 0 where the column has no such floor.
    std::uint8_t obstacle = 0;  ///< The strength of what must be dug out to stand there, or `wet`.

    bool is_blocked() const { return obstacle != 0 && obstacle != wet; }
  };

  static Node column(int x, int z) { return static_cast<Node>(z << 8 | x); }
  /// The node that bit `link` of a set of links stands for: 8 × its layer + its direction.
  static Node linked(Node node, int link) {
    const auto [x, z] = directions[link & 7];
    return (node & (layer_step - 1)) + static_cast<Node>(z * 256 + x) + static_cast<Node>(link >> 3) * layer_step;
  }
  static bool is_diagonal(int link) { return (link & 4) != 0; }

  /// The floor that feet are on, or are falling to.
  std::optional<Node> under(const DVec3& feet) const;
  DVec3 place_of(Node node) const;

  IVec3 origin{0};  ///< Voxels.
  double voxel_size = 1;
  std::uint64_t revision = 0;
  std::vector<Floor> floors = std::vector<Floor>(nodes);
  /// For each node, the links from which one can walk to it, and those from which one can only climb.
  std::vector<std::uint32_t> walks = std::vector<std::uint32_t>(nodes);
  std::vector<std::uint32_t> climbs = std::vector<std::uint32_t>(nodes);
  /// The same as `walks` for open ground, and otherwise 0. That has no obstacle, links only by walks within the lowest
  /// layer, and has a node in every direction.
  std::vector<std::uint8_t> open_ways = std::vector<std::uint8_t>(nodes);
};

}  // namespace talus
