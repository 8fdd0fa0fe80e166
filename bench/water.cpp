#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "suites.hpp"
#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"
#include "water_sweep.hpp"

namespace talus::bench {
namespace {

constexpr double basin_voxel = 0.1;  // Metres.
constexpr int timed_seconds = 5;

struct DamBreak {
  IVec3 basin;
  IBox water;
};

// 200,000 cells each: along a side, in a corner and in the middle.
constexpr IVec3 dam_basin(256, 64, 256);
const std::array<DamBreak, 3> dam_breaks{{{dam_basin, {{0, 0, 3}, {20, 40, 253}}},
                                          {dam_basin, {{0, 0, 0}, {100, 25, 80}}},
                                          {dam_basin, {{103, 0, 88}, {153, 50, 168}}}}};

// A stone basin on flat ground, across chunk borders and the origin.
class Basin {
 public:
  explicit Basin(const DamBreak& scene) : corner_(-scene.basin.x / 2 - 7, 0, -scene.basin.z / 2 - 11) {
    TALUS_ASSERT(host_.open_world({.level = "flat", .voxel_size = basin_voxel}));
    simulation().elements().configure({.weathering = false});
    fill({{-2, 0, -2}, scene.basin + IVec3(2, 0, 2)}, "stone");
    fill({IVec3(0), scene.basin}, "air");
    fill(scene.water, "water");
  }

  Simulation& simulation() { return host_.simulation(); }
  double time_ticks(int ticks) {
    return time_ms([&, &stepped = simulation()] {
             for (int i = 0; i < ticks; ++i) stepped.step();
           }) /
           ticks;
  }
  int levels_at(int x, int z) {
    const DVec3 foot = (DVec3(corner_) + DVec3(x + 0.5, 0, z + 0.5)) * basin_voxel;
    return static_cast<int>(std::lround(simulation().elements().immersion(foot, 6.4).depth / basin_voxel * full_fill));
  }

 private:
  void fill(const IBox& cells, std::string_view material) {
    TALUS_ASSERT(simulation().fill(in_metres(cells.moved(corner_), basin_voxel),
                                   *simulation().world().palette().plain(material)));
  }

  Host host_{1};
  IVec3 corner_;
};

Result<> check_same_water(Basin& ours, const WaterSweep& peer, const IVec3& size) {
  std::int64_t surplus = 0;
  std::int64_t apart = 0;
  for_each_cell({IVec3(0), {size.x, 1, size.z}}, [&](const IVec3& column) {
    const int difference = ours.levels_at(column.x, column.z) - peer.levels_at(column.x, column.z);
    surplus += difference;
    apart += std::abs(difference);
  });
  const double mean_apart = static_cast<double>(apart) / (size.x * size.z * full_fill);
  if (surplus == 0 && mean_apart < 0.2) return {};
  return fail("the sweep has {} levels fewer, and its surface is {:.2f} voxels away on average", surplus, mean_apart);
}

// The two sides take turns, a second at a time, and each second counts at its best.
Result<Measurement> measure_dam() {
  constexpr int rounds = 2;
  constexpr double none = std::numeric_limits<double>::infinity();
  std::array<double, timed_seconds> our_ms{};
  std::array<double, timed_seconds> peer_ms{};
  for (const DamBreak& scene : dam_breaks) {
    std::array<std::pair<double, double>, timed_seconds> best;
    best.fill({none, none});
    for (int round = 0; round < rounds; ++round) {
      Basin ours(scene);
      WaterSweep peer(scene.basin, basin_voxel, ours.simulation().physics().settings().gravity);
      peer.fill(scene.water);
      for (auto& [our_best, peer_best] : best) {
        our_best = std::min(our_best, ours.time_ticks(ticks_per_second));
        peer_best = std::min(peer_best, time_ms([&] {
                                          for (int i = 0; i < ticks_per_second; ++i) peer.tick();
                                        }) / ticks_per_second);
      }
      TALUS_TRY(check_same_water(ours, peer, scene.basin));
    }
    for (int second = 0; second < timed_seconds; ++second) {
      our_ms[second] += best[second].first / dam_breaks.size();
      peer_ms[second] += best[second].second / dam_breaks.size();
    }
  }
  Measurement result{.peer_ms = 0, .detail = "a tick in each second, as the basin is covered:"};
  for (int second = 0; second < timed_seconds; ++second) {
    result.ours_ms += our_ms[second] / timed_seconds;
    *result.peer_ms += peer_ms[second] / timed_seconds;
    result.detail += format_text(" {:.2f} ms ({:.1f}x)", our_ms[second], peer_ms[second] / our_ms[second]);
  }
  return result;
}

// One shape at two sizes, timed while all of each moves.
Result<Measurement> measure_water_scaling() {
  const std::array<DamBreak, 2> scenes{
      {{{50, 40, 40}, {{0, 0, 0}, {25, 20, 40}}}, {{160, 40, 125}, {{0, 0, 0}, {80, 20, 125}}}}};
  std::array<double, 2> best{1e9, 1e9};
  std::array<std::int64_t, 2> cells{};
  for (int round = 0; round < 5; ++round) {
    for (std::size_t i = 0; i < scenes.size(); ++i) {
      Basin basin(scenes[i]);
      best[i] = std::min(best[i], basin.time_ticks(timed_seconds * ticks_per_second));
      cells[i] = basin.simulation().activity().active_cells;
    }
  }
  return Measurement{.ours_ms = best[1],
                     .detail = format_text("{} moving cells cost {:.1f} times as much as {} ({:.4f} ms)", cells[1],
                                           best[1] / best[0], cells[0], best[0])};
}

Result<Measurement> measure_lake() {
  constexpr IVec3 size(200, 20, 100);
  Basin lake({size, {IVec3(0), {size.x, 10, size.z}}});
  Basin dry({size, {}});
  lake.time_ticks(5 * ticks_per_second);
  if (lake.simulation().activity().active_cells != 0) return fail("the lake is not at rest");
  double wet_ms = 1e9;
  double dry_ms = 1e9;
  for (int round = 0; round < 20; ++round) {
    wet_ms = std::min(wet_ms, lake.time_ticks(1000));
    dry_ms = std::min(dry_ms, dry.time_ticks(1000));
  }
  return Measurement{.ours_ms = wet_ms,
                     .detail = format_text("a tick takes {:.2f} µs with 200,000 cells at rest, and {:.2f} µs with none",
                                           wet_ms * 1000, dry_ms * 1000)};
}

}  // namespace

void add_water_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"water/dam", "plain sweep", measure_dam});
  benchmarks.push_back({"water/scaling", "", measure_water_scaling});
  benchmarks.push_back({"water/lake", "", measure_lake});
}

}  // namespace talus::bench
