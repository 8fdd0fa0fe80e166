// Adds a tool: lightning, which strikes what it is aimed at, splits it and sets it alight. A command is all that it
// takes for scripts, the remote socket, undo and recordings to know of it.

#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"

namespace {

using namespace talus;

Result<Message> strike(Simulation& world, Fields& fields) {
  const DVec3 from = fields.position("from");
  const DVec3 direction = fields.direction("direction");
  const double depth = fields.number("depth", 0.5, 10, 2);
  // A command that fails must change nothing, so every check comes first.
  TALUS_TRY(fields.check());
  const std::optional<RayHit> hit = world.raycast(from, direction, 100);
  if (!hit) return fail("there is nothing within 100 m");
  const Result<Destruction> split = world.carve(Capsule{hit->at, hit->at - DVec3(0, depth, 0), 0.25});
  TALUS_TRY(split);
  return describe(*split).add("lit", world.ignite(Sphere{hit->at, 1}).value_or(0));
}

}  // namespace

int main() {
  Host host;
  host.commands().add(
      {"lightning", {"from", "direction", "depth"}, [&](Fields& fields) { return strike(host.simulation(), fields); }});
  for (const char* line :
       {R"({"do": "world", "level": "flat"})", R"({"do": "fill", "box": [[0, 0, 0], [1, 4, 1]], "material": "wood"})",
        R"({"do": "lightning", "from": [0.5, 9, 0.5], "direction": [0, 1, 0]})",
        R"({"do": "lightning", "from": [0.5, 9, 0.5], "direction": [0, -1, 0], "depth": 3})", R"({"do": "undo"})",
        R"({"do": "count", "box": [[0, 0, 0], [1, 4, 1]]})"})
    fmt::print("{}\n", host.execute(line).json);
}
