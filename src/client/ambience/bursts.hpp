#pragma once

#include <vector>

#include "talus/physics/events.hpp"

namespace talus {

/// An event that throws up particles.
struct Burst {
  enum class Kind : std::uint8_t { explosion, crumbling, impact, splash, steam };

  Kind kind = Kind::explosion;
  MaterialId material = 0;
  float size = 0;   ///< How far across it is, in metres.
  float speed = 0;  ///< m/s.
  DVec3 at{0};
};

/// Appends the few of each kind that show most.
void add_bursts(const Events& events, std::vector<Burst>& bursts);

}  // namespace talus
