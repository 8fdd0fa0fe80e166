#include <algorithm>
#include <cmath>

#include "physics_scenes.hpp"
#include "suites.hpp"
#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"

namespace talus::bench {
namespace {

constexpr int total_steps = 600;
constexpr int first_timed_step = 61;
constexpr int last_timed_step = 180;
constexpr int seeds = 3;

class TalusEngine final : public Engine {
 public:
  explicit TalusEngine(const Scene& scene) {
    TALUS_ASSERT(host_.open_world({.level = "flat", .voxel_size = scene_voxel_size}));
    TALUS_ASSERT(!host_.execute(Message::command("set").add("friction", scene_friction).add("fracture", false)).error);
    simulation_ = &host_.simulation();
    const Voxel stone = *simulation_->world().palette().plain("stone");
    for (const SceneBody& body : scene) TALUS_ASSERT(simulation_->add_body({body.boxes, stone, body.pose}));
  }

  void step() override { simulation_->step(); }
  bool all_asleep() const override { return simulation_->physics().awake_count() == 0; }
  double penetration() const { return simulation_->physics().deepest_penetration(); }

  Summary summary() const override {
    Summary summary{.bodies = simulation_->physics().body_count()};
    for (const BodyState& body : simulation_->physics().bodies()) {
      summary.mass += body.mass;
      summary.mean_height += body.position.y / static_cast<double>(summary.bodies);
    }
    return summary;
  }

 private:
  Host host_{1};
  Simulation* simulation_ = nullptr;
};

// One engine's figures over all the seeds.
struct Tally {
  double mean_ms = 0;
  double worst_ms = 0;
  int last_awake_step = 0;

  void time_step(Engine& engine, int step) {
    const double ms = time_ms([&] { engine.step(); });
    if (step >= first_timed_step && step <= last_timed_step)
      mean_ms += ms / ((last_timed_step - first_timed_step + 1) * seeds);
    worst_ms = std::max(worst_ms, ms);
    if (!engine.all_asleep()) last_awake_step = std::max(last_awake_step, step);
  }

  std::string text() const {
    const std::string sleep = last_awake_step < total_steps ? format_text("all asleep at step {}", last_awake_step + 1)
                                                            : format_text("some awake at step {}", total_steps);
    return format_text("worst step {:.2f} ms, {}", worst_ms, sleep);
  }
};

std::unique_ptr<Engine> make_peer([[maybe_unused]] const Scene& scene) {
#ifdef TALUS_HAS_JOLT
  return make_jolt_engine(scene);
#else
  return nullptr;
#endif
}

Result<> check_same_work(const Engine::Summary& ours, const Engine::Summary& peer) {
  if (ours.bodies == peer.bodies && std::abs(ours.mass / peer.mass - 1) < 1e-3 &&
      std::abs(ours.mean_height / peer.mean_height - 1) < 0.25) {
    return {};
  }
  return fail(
      "the piles differ: {} bodies of {:.0f} kg at a mean height of {:.2f} m, and the peer's {} of {:.0f} kg at {:.2f} "
      "m",
      ours.bodies, ours.mass, ours.mean_height, peer.bodies, peer.mass, peer.mean_height);
}

Result<Measurement> run_scene(Scene (*make_scene)(std::uint64_t)) {
  Tally ours;
  std::optional<Tally> theirs;
  double deepest = 0;
  double resting = 0;
  for (int seed = 1; seed <= seeds; ++seed) {
    const Scene scene = make_scene(seed);
    TalusEngine engine(scene);
    const std::unique_ptr<Engine> peer = make_peer(scene);
    if (peer && !theirs) theirs.emplace();
    for (int first = 1; first <= total_steps; first += steps_a_turn) {
      for (int step = first; step < first + steps_a_turn; ++step) {
        ours.time_step(engine, step);
        deepest = std::max(deepest, engine.penetration());
      }
      for (int step = first; peer && step < first + steps_a_turn; ++step) theirs->time_step(*peer, step);
    }
    resting = std::max(resting, engine.penetration());
    if (peer) TALUS_TRY(check_same_work(engine.summary(), peer->summary()));
  }
  return Measurement{ours.mean_ms, theirs.transform([](const Tally& tally) { return tally.mean_ms; }),
                     format_text("{}, deepest penetration {:.1f} cm, {:.2f} cm at the end{}", ours.text(),
                                 deepest * 100, resting * 100, theirs ? "; peer: " + theirs->text() : "")};
}

}  // namespace

void add_physics_benchmarks(std::vector<Benchmark>& benchmarks) {
  benchmarks.push_back({"physics/heap", "Jolt", [] { return run_scene(heap_scene); }});
  benchmarks.push_back({"physics/debris", "Jolt", [] { return run_scene(debris_scene); }});
  benchmarks.push_back({"physics/ragged", "Jolt", [] { return run_scene(ragged_scene); }});
}

}  // namespace talus::bench
