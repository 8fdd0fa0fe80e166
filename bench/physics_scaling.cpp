#include <algorithm>
#include <chrono>
#include <limits>
#include <thread>

#include "../tests/support/hamlet.hpp"
#include "physics_scenes.hpp"
#include "suites.hpp"
#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::bench {
namespace {

// Flat ground under `copies` heaps that are too far apart to meet, stepped to where the timing starts.
std::unique_ptr<Host> heaps(int copies, int threads, int steps_before = 60) {
  auto host = std::make_unique<Host>(threads);
  TALUS_ASSERT(host->open_world({.level = "flat"}));
  TALUS_ASSERT(!host->execute(Message::command("set").add("fracture", false).add("max_bodies", 100'000)).error);
  Simulation& simulation = host->simulation();
  const Voxel stone = *simulation.world().palette().plain("stone");
  for (int copy = 0; copy < copies; ++copy) {
    for (SceneBody& body : heap_scene(copy + 1)) {
      body.pose.position.x += 48.0 * copy;
      TALUS_ASSERT(simulation.add_body({body.boxes, stone, body.pose}));
    }
  }
  for (int step = 0; step < steps_before; ++step) simulation.step();
  return host;
}

// By the clock on the wall, since several threads may work.
double wall_ms(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// The best of three means of 120 steps of each, taken in turns.
Measurement compare_steps(const std::function<std::unique_ptr<Host>()>& make_ours,
                          const std::function<std::unique_ptr<Host>()>& make_peer) {
  constexpr int steps = 120;
  std::array<double, 2> best{};
  best.fill(std::numeric_limits<double>::infinity());
  for (int round = 0; round < 3; ++round) {
    const std::array hosts{make_ours(), make_peer()};
    std::array<double, 2> total{};
    for (int turn = 0; turn < 2 * steps / steps_a_turn; ++turn) {
      total[turn % 2] += wall_ms([&] {
        for (int step = 0; step < steps_a_turn; ++step) hosts[turn % 2]->simulation().step();
      });
    }
    for (int side = 0; side < 2; ++side) best[side] = std::min(best[side], total[side] / steps);
  }
  return {best[0], best[1]};
}

Result<Measurement> on_threads(int threads, int copies) {
  Measurement result = compare_steps([&] { return heaps(copies, threads); }, [&] { return heaps(copies, 1); });
  result.detail = format_text("{} bodies on {} threads", copies * 1000, threads);
  return result;
}

Result<Measurement> ten_times_the_bodies() {
  Measurement result = compare_steps([] { return heaps(10, 1); }, [] { return heaps(1, 1); });
  result.detail = format_text("10,000 bodies cost {:.1f} times 1,000", result.ours_ms / *result.peer_ms);
  return result;
}

Result<Measurement> sleeping() {
  std::size_t awake = 0;
  const auto settled = [&] {
    auto host = heaps(4, 1, 600);
    awake += host->simulation().physics().awake_count();
    return host;
  };
  Measurement result = compare_steps(settled, [] { return heaps(4, 1); });
  if (awake > 0) return fail("{} bodies were still awake after 600 steps", awake);
  result.detail =
      format_text("4,000 sleeping bodies cost {:.4f}% of 4,000 moving", 100 * result.ours_ms / *result.peer_ms);
  return result;
}

Result<Measurement> dig_into_body() {
  constexpr int digs = 10;
  std::array<Host, 2> hosts{Host(1), Host(1)};
  std::array<int, 2> dug{};
  std::int64_t missed = 0;
  for (int side = 0; side < 2; ++side) {
    TALUS_TRY(hosts[side].open_world({.level = "void"}));
    Simulation& simulation = hosts[side].simulation();
    TALUS_TRY(
        simulation.add_body({{{DVec3(0), DVec3(side == 0 ? 20 : 2)}}, *simulation.world().palette().plain("stone")}));
  }
  const auto dig = [&](int side) {
    for (int i = 0; i < digs; ++i, ++dug[side]) {
      const IVec3 cell(dug[side] % 20, 0, dug[side] / 20);
      missed += 1 - hosts[side].simulation().dig({.volume = 1, .cell = cell}).removed;
    }
  };
  const Measurement both = compare([&] { dig(0); }, [&] { dig(1); });
  if (missed != 0) return fail("{} digs removed nothing", missed);
  return Measurement{both.ours_ms / digs, *both.peer_ms / digs, "one voxel off a body of 200³"};
}

Result<Measurement> hamlet() {
  constexpr std::uint64_t max_ticks = 3600;
  Host host;
  TALUS_ASSERT(!host.execute(Message::command("set").add("spans", true)).error);
  Simulation& simulation = host.simulation();
  double total = 0;
  double worst = 0;
  double worst_blast = 0;
  std::size_t most_bodies = 0;
  while (simulation.tick() < test::hamlet_blast_ticks || simulation.physics().awake_count() > 0) {
    if (simulation.tick() == max_ticks) return fail("{} bodies are still awake", simulation.physics().awake_count());
    if (const auto blast = test::hamlet_blast_at(simulation.tick())) {
      worst_blast = std::max(worst_blast, wall_ms([&] { TALUS_ASSERT(simulation.blast(*blast)); }));
    }
    const double ms = host.step().ms;
    total += ms;
    worst = std::max(worst, ms);
    most_bodies = std::max(most_bodies, simulation.physics().body_count());
  }
  return Measurement{
      total / static_cast<double>(simulation.tick()), std::nullopt,
      format_text("worst tick {:.1f} ms, worst blast {:.1f} ms, at most {} bodies, all asleep at tick {}", worst,
                  worst_blast, most_bodies, simulation.tick())};
}

}  // namespace

void add_scaling_benchmarks(std::vector<Benchmark>& benchmarks) {
  const int cores = std::max(2, static_cast<int>(std::thread::hardware_concurrency()));
  benchmarks.push_back({"scaling/2-threads", "one thread", [] { return on_threads(2, 1); }});
  benchmarks.push_back({"scaling/all-cores", "one thread", [cores] { return on_threads(cores, 1); }});
  benchmarks.push_back({"scaling/all-cores-10k", "one thread", [cores] { return on_threads(cores, 10); }});
  benchmarks.push_back({"scaling/bodies", "a tenth of the bodies", ten_times_the_bodies});
  benchmarks.push_back({"scaling/sleeping", "the same bodies moving", sleeping});
  benchmarks.push_back({"destruction/dig-body", "a body of 20³", dig_into_body});
  benchmarks.push_back({"destruction/hamlet", "", hamlet});
}

}  // namespace talus::bench
