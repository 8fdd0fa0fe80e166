#include <cmath>

#include "suites.hpp"
#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::bench {
namespace {

constexpr DVec3 down(0, -1, 0);
constexpr double sky = 300;  // Metres: above the valley's hills.

// Walks the camera over a square of the valley and digs a voxel every 3.2 m, so each chunk on the way stays in memory.
void explore(Host& host, double area) {
  Simulation& simulation = host.simulation();
  const int side = static_cast<int>(std::round(std::sqrt(area) / 3.2));
  for_each_cell({IVec3(0), {side, 1, side}}, [&](const IVec3& cell) {
    const auto hit = simulation.raycast({cell.x * 3.2 + 100, sky, cell.z * 3.2 + 100}, down, 2 * sky);
    TALUS_ASSERT(hit.has_value());
    TALUS_ASSERT(host.set_camera({hit->at}));
    simulation.dig(*hit);
    host.step();
  });
}

Result<Measurement> dig() {
  constexpr int digs = 100;
  constexpr double small_area = 100 * 100;  // m².
  Host small(1);
  Host large(1);
  explore(small, small_area);
  explore(large, 10 * small_area);
  std::int64_t missed = 0;
  const auto dig_patch = [&](Host& host) {
    Simulation& simulation = host.simulation();
    for (int i = 0; i < digs; ++i) {
      const IVec2 place(i % 10, i / 10);
      const DVec3 above(110.05 + place.x * 0.3, sky, 110.05 + place.y * 0.3);
      missed += 1 - simulation.dig(*simulation.raycast(above, down, 2 * sky)).removed;
    }
  };
  const Measurement both = compare([&] { dig_patch(large); }, [&] { dig_patch(small); });
  if (missed != 0) return fail("{} digs removed nothing", missed);
  return Measurement{both.ours_ms / digs, *both.peer_ms / digs,
                     format_text("a ray and one voxel, with {} and {} edited chunks",
                                 large.simulation().world().edited_chunks().size(),
                                 small.simulation().world().edited_chunks().size())};
}

}  // namespace

void add_world_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"world/dig", "a tenth of the area", dig});
}

}  // namespace talus::bench
