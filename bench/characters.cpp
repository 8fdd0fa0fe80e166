#include <cmath>

#include "suites.hpp"
#include "support/all_pairs.hpp"
#include "talus/figure/hero.hpp"
#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::bench {
namespace {

// 4,400 boxes or so in one part, since the plain way compares only those of a part. Both sides shade through the grid.
Result<Measurement> measure_figure() {
  constexpr std::size_t wanted_boxes = 4400;
  const Wardrobe wardrobe;
  BoxModel whole{{{"whole"}}};
  for (const BoxModel::Part& part : wardrobe.build(wardrobe.parse("armour long").value()).parts)
    whole.parts[0].boxes.insert(whole.parts[0].boxes.end(), part.boxes.begin(), part.boxes.end());
  BoxModel model = subdivided(whole, 4);
  model.parts[0].boxes.resize(std::min(model.box_count(), wanted_boxes));
  FigureMesh ours;
  FigureMesh theirs;
  Measurement result = compare([&] { ours = mesh_figure(model); },
                               [&] { theirs = shade_faces(model, test::faces_by_all_pairs(model)); }, 3, 3);
  if (ours != theirs) return fail("the two made different quads");
  result.detail = format_text("{} boxes, {} quads", model.box_count(), ours.quad_count());
  return result;
}

Result<Measurement> measure_figure_scaling() {
  const Wardrobe wardrobe;
  const BoxModel hero = wardrobe.build(wardrobe.parse("").value());
  const BoxModel coarse = subdivided(hero, 4);
  const BoxModel fine = subdivided(hero, 8);
  const Measurement both = compare([&] { mesh_figure(fine); }, [&] { mesh_figure(coarse); }, 3, 5);
  return Measurement{
      .ours_ms = both.ours_ms,
      .detail = format_text("{} boxes cost {:.1f} times {}; the hero's own {} make {} quads in {:.2f} ms",
                            fine.box_count(), both.ours_ms / *both.peer_ms, coarse.box_count(), hero.box_count(),
                            mesh_figure(hero).quad_count(), compare([&] { mesh_figure(hero); }, {}).ours_ms)};
}

// One actor to 2 m², among pillars, each of which picks another way twice a second.
class CrowdedRoom {
 public:
  explicit CrowdedRoom(int count) {
    TALUS_ASSERT(host_.open_world({.level = "flat"}));
    Simulation& simulation = host_.simulation();
    const auto half = static_cast<float>(std::sqrt(2.0 * count) / 2);
    TALUS_ASSERT(simulation.actors().set_room({{-half, 0, -half}, {half, 4, half}}));
    const auto somewhere = [&] { return DVec3{random_.between(-half, half), 0, random_.between(-half, half)}; };
    for (int i = 0; i < count / 10; ++i) {
      TALUS_ASSERT(simulation.fill(DBox{DVec3(0), {0.6, i % 2 == 0 ? 2 : 0.3, 0.6}}.moved(somewhere()),
                                   simulation.world().palette().plain("brick").value()));
    }
    for (int i = 0; i < count; ++i) TALUS_ASSERT(simulation.actors().add(somewhere()));
    for (int i = 0; i < 4; ++i) run_half_a_second();
  }

  void run_half_a_second() {
    Simulation& simulation = host_.simulation();
    for (ActorId id = 1; id <= simulation.actors().all().size(); ++id)
      TALUS_ASSERT(simulation.actors().walk(id, {random_.between(-3, 3), random_.between(-3, 3)}));
    for (int tick = 0; tick < ticks_per_second / 2; ++tick) simulation.step();
  }

 private:
  Host host_{1};
  Random random_{1};
};

Result<Measurement> measure_actors() {
  CrowdedRoom many(1000);
  CrowdedRoom few(100);
  const Measurement both = compare([&] { many.run_half_a_second(); }, [&] { few.run_half_a_second(); });
  return Measurement{
      .ours_ms = both.ours_ms / (ticks_per_second / 2.0),
      .detail = format_text("a tick of 1,000 costs {:.1f} times one of 100", both.ours_ms / *both.peer_ms)};
}

}  // namespace

void add_character_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"figure/mesh", "all pairs", measure_figure});
  benchmarks.push_back({"figure/scaling", "", measure_figure_scaling});
  benchmarks.push_back({"actors/scaling", "", measure_actors});
}

}  // namespace talus::bench
