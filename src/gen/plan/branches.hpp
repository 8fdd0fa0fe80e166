#pragma once

#include "gen/model.hpp"
#include "talus/core/hash.hpp"

namespace talus::gen {

/// The shape `branches`. Lengths are metres.
struct Branching {
  struct Leaf {
    double radius = 0;  ///< 0 for none.
    std::uint8_t material = 0;
    int from = 0;
    double blend = 0;
    double jitter = 0;
  };

  DVec2 trunk{0};
  DVec3 crown{0};
  bool conical = false;
  bool inverted = false;
  double spacing = 1;
  double step = 1;
  double tip_radius = 0;
  double droop = 0;
  int max_limbs = 1;
  Leaf leaf;

  /// How far a tree may extend from its trunk, and beyond its ends.
  double reach() const;
};

/// A tree by space colonisation, with its foot at the origin, and `2 * (half_trunk + crown.y)` tall.
std::vector<Op> grow_branches(const Branching& rules, double half_trunk, std::uint8_t material, Random& random);

}  // namespace talus::gen
