#pragma once

#include "talus/physics/actors.hpp"
#include "talus/sim/platformer.hpp"
#include "talus/sim/scenery.hpp"
#include "talus/sim/vehicles.hpp"

namespace talus {

/// The part of a snapshot that is neither voxels nor the player.
struct Cast {
  std::vector<Actor> actors;
  PlatformerState platformer;
  std::vector<Vehicle> vehicles;  ///< Those that have a body.
  VehicleId boarded = 0;
  std::vector<SceneryPiece> scenery;
};

Cast cast_of(Simulation& simulation);

}  // namespace talus
