#pragma once

#include "talus/host/host.hpp"

namespace wrecker {

/// All the game's state. It is part of the simulation, so it is hashed, saved and replayed.
struct Round {
  std::uint32_t ticks_left = 0;
  std::uint32_t charges = 0;
  std::uint32_t fuse = 0;  ///< Ticks until the charge that was dropped goes off, or 0 for none.
  talus::DVec3 charge_at{0};
  double wrecked = 0;  ///< m³.

  int score() const { return static_cast<int>(100 * wrecked); }
};

/// Adds the rules, and the commands `round`, `charge` and `score`. Each snapshot's `game` is then a Round.
void add_rules(talus::Host& host);

}  // namespace wrecker
