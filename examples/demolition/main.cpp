// Builds a brick tower, blows out its foot, and waits until the dust settles. It opens no window and no GPU.

#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"

using namespace talus;

static Result<> demolish() {
  Host host;
  TALUS_TRY(host.open_world({.level = "flat"}));
  Simulation& world = host.simulation();
  const Result<Voxel> brick = world.world().palette().plain("brick");
  TALUS_TRY(brick);
  TALUS_TRY(world.fill(DBox{{-1, 0, -1}, {1, 12, 1}}, *brick));
  TALUS_TRY(world.blast({.at = {0.6, 1.5, 0}, .radius = 3}));
  std::size_t impacts = 0;
  while (world.physics().awake_count() > 0 && world.tick() < 3600) impacts += host.step().events.impacts.size();
  fmt::print("{} pieces lie still after {} impacts and {} ticks\n",
             world.physics().body_count() - world.physics().awake_count(), impacts, world.tick());
  return {};
}

int main() {
  const Result<> outcome = demolish();
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
  return outcome ? 0 : 1;
}
