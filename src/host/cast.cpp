#include "talus/host/cast.hpp"

#include "talus/sim/simulation.hpp"

namespace talus {

Cast cast_of(Simulation& simulation) {
  const std::span<const Actor> actors = simulation.actors().all();
  const std::span<const SceneryPiece> scenery = simulation.scenery().all();
  Cast cast{.actors = {actors.begin(), actors.end()},
            .platformer = simulation.platformer().state(),
            .boarded = simulation.vehicles().boarded(),
            .scenery = {scenery.begin(), scenery.end()}};
  for (const Vehicle& vehicle : simulation.vehicles().all()) {
    if (simulation.world().volumes().contains(vehicle.body)) cast.vehicles.push_back(vehicle);
  }
  return cast;
}

}  // namespace talus
