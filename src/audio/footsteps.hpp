#pragma once

#include <optional>

#include "audio/timbre.hpp"
#include "talus/host/snapshot.hpp"

namespace talus {

/// Of the terrain, or else of a body.
const Material& material_in(const Snapshot& world, const DVec3& point, bool bodies_too);

/// Works out when the player's feet meet the ground, and what that is.
class Footsteps {
 public:
  struct Step {
    const Timbre* ground;
    float force;  ///< 1 at a walk.
  };

  /// `seconds` have passed since the last call.
  std::optional<Step> follow(const Snapshot& world, double seconds);

 private:
  double stride_ = 0;      // The share of the way to the next step.
  double fall_speed_ = 0;  // m/s, when last seen in the air.
};

}  // namespace talus
