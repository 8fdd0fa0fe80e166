// Random commands in a small world, with the laws that must hold after each. TALUS_SOAK_SECONDS goes on for that long,
// through further seeds.

#include <chrono>
#include <cstdlib>

#include "support/scratch_folder.hpp"
#include "support/scripted.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/queries.hpp"

namespace talus {
namespace {

class Soak {
 public:
  explicit Soak(std::uint64_t seed) : random_(seed), scale_(seed % 2 == 0 ? 0.1 : 1) {
    const Message world =
        Message::command("world").add("level", "flat").add("voxel_size", scale_).add("extent", DVec3(64 * scale_));
    // Weathering turns silt to sand and back, which the sums below would have to follow.
    test::must(host_, world.json() + '\n' + Message::command("set").add("weathering", false).json());
  }

  void run(int commands) {
    for (int number = 1; number <= commands && !testing::Test::HasFailure(); ++number) {
      const Message command = any_command();
      SCOPED_TRACE(format_text("command {}: {}", number, command.json()));
      check(command);
      if (number % 50 == 0) check_a_save();
    }
  }

 private:
  struct Stock {
    std::int64_t voxels = 0;  // Of the terrain and of bodies, without fluids.
    std::int64_t fluid = 0;   // Levels.
  };

  double length(float least, float most) { return scale_ * random_.between(least, most); }
  DVec3 point() { return {length(-24, 24), length(-4, 24), length(-24, 24)}; }
  DVec3 way() { return {random_.between(-1, 1), random_.between(-1, 1), random_.between(-1, 1)}; }
  DVec3 sides() { return {length(1, 14), length(1, 14), length(1, 14)}; }
  const char* one_of(std::initializer_list<const char*> names) {
    return names.begin()[random_.below(static_cast<int>(names.size()))];
  }
  const char* solid() {
    return one_of({"stone", "brick", "wood", "planks", "glass", "metal", "leaves", "sand", "tnt"});
  }

  Shape shape() {
    const DVec3 at = point();
    if (random_.below(2) == 0) return DBox{at, at + sides()};
    if (random_.below(2) == 0) return Sphere{at, length(1, 8)};
    return Capsule{at, point(), length(1, 3)};
  }

  // Now and then one that is not there.
  VolumeId body() {
    const std::vector<BodyState> bodies = host_.simulation().physics().bodies();
    const auto index = static_cast<std::size_t>(random_.below(static_cast<int>(bodies.size()) + 1));
    return index < bodies.size() ? bodies[index].id : 1'000'000;
  }

  Message any_command() {
    const std::string_view name = one_of({"step", "step",  "step",    "fill",   "fill",   "fill",  "carve", "blast",
                                          "dig",  "laser", "damage",  "ignite", "body",   "body",  "rope",  "joint",
                                          "undo", "redo",  "impulse", "remove", "player", "actor", "pound"});
    Message command = Message::command(name);
    const auto is = [&](auto... names) { return ((name == names) || ...); };
    if (is("fill", "carve", "damage", "ignite")) command.add(shape());
    if (is("blast", "body", "player", "actor", "pound")) command.add("at", point());
    if (is("dig", "laser", "rope")) command.add("from", point());
    if (is("dig", "laser")) command.add("direction", way());
    if (is("blast", "laser")) command.add("radius", length(1, name == "blast" ? 10 : 3));
    if (is("impulse", "remove")) command.add("body", body());
    if (is("step")) command.add("ticks", 1 + random_.below(20));
    if (is("fill")) command.add("material", random_.below(3) == 0 ? one_of({"water", "water", "ember"}) : solid());
    if (is("damage")) command.add("amount", random_.between(0, 10));
    if (is("body")) command.add("boxes", std::vector{DBox{DVec3(0), sides()}});
    if (is("body")) command.add("material", solid());
    if (is("body")) command.add("velocity", 15.0 * way());
    if (is("rope")) command.add("to", point());
    if (is("joint")) command.add("a", 0).add("b", body()).add("anchor_a", point());
    if (is("impulse")) command.add("impulse", 3000.0 * way());
    if (is("player", "actor")) command.add("walk", DVec2(way()));
    return command;
  }

  Stock stock() {
    const World& world = host_.simulation().world();
    const DBox everywhere = in_metres(world.limits(), scale_);
    Stock stock;
    const std::vector<std::int64_t> counts = count_materials(world, everywhere);
    for (std::size_t id = 0; id < counts.size(); ++id)
      stock.voxels += world.palette().materials().all()[id].fluid ? 0 : counts[id];
    for (const BodyState& state : host_.simulation().physics().bodies()) stock.voxels += state.voxels;
    for (const std::int64_t levels : count_fluid_levels(world, everywhere)) stock.fluid += levels;
    return stock;
  }

  void check(const Message& command) {
    const std::uint64_t hash = host_.hash();
    const Stock before = stock();
    const Reply reply = host_.execute(command);
    if (reply.error) {
      EXPECT_EQ(host_.hash(), hash) << reply.json;
      return;
    }
    const Stock after = stock();
    const std::string name = nlohmann::json::parse(command.json())["do"];
    if (const nlohmann::json told = nlohmann::json::parse(reply.json); told.contains("removed")) {
      // Chips count as removed, and yet are among the new bodies.
      std::int64_t chips = -told["detached"].get<std::int64_t>();
      for (const VolumeId id : told["bodies"]) chips += host_.simulation().physics().body(id).value().voxels;
      EXPECT_GE(chips, 0);
      EXPECT_EQ(before.voxels - after.voxels,
                told["removed"].get<std::int64_t>() - chips + told["dust"].get<std::int64_t>());
    }
    if (name == "step") {
      EXPECT_LE(after.voxels, before.voxels);
    }
    if (name != "fill" && name != "undo" && name != "redo") {
      EXPECT_EQ(after.fluid, before.fluid);
    }
    check_numbers();
  }

  void check_numbers() {
    Simulation& simulation = host_.simulation();
    const auto is_finite = [](const DVec3& vector) { return std::isfinite(glm::length(vector)); };
    for (const BodyState& state : simulation.physics().bodies()) {
      EXPECT_TRUE(is_finite(state.position) && is_finite(state.velocity) && is_finite(state.spin)) << state.id;
      EXPECT_NEAR(glm::length(state.rotation), 1, 1e-3) << state.id;
    }
    if (const auto& player = simulation.player().state()) {
      EXPECT_TRUE(is_finite(player->position) && is_finite(player->velocity));
    }
  }

  // A copy on another number of threads is the same, and stays so.
  void check_a_save() {
    test::must(host_, test::on_file("save", folder_.file("soak.talus")));
    Host copy(2);
    test::must(copy, test::on_file("load", folder_.file("soak.talus")));
    EXPECT_EQ(copy.hash(), host_.hash());
    check(test::steps(10));
    test::must(copy, test::steps(10));
    EXPECT_EQ(copy.hash(), host_.hash());
  }

  test::ScratchFolder folder_;
  Host host_{1};
  Random random_;
  double scale_;  // Metres a voxel.
};

TEST(Soaking, RandomCommandsKeepVoxelsWaterAndNumbersSoundAndSavesExact) {
  const char* seconds = std::getenv("TALUS_SOAK_SECONDS");  // NOLINT(concurrency-mt-unsafe)
  const auto end = std::chrono::steady_clock::now() +
                   std::chrono::duration<double>(seconds != nullptr ? std::strtod(seconds, nullptr) : 0);
  std::uint64_t seed = 0;
  for (; !HasFailure() && (seed < 4 || std::chrono::steady_clock::now() < end); ++seed) {
    SCOPED_TRACE(format_text("seed {}", seed));
    Soak(seed).run(200);
    if (seconds != nullptr && seed % 100 == 99) {
      Host idle(1);
      fmt::print("{} seeds, {} MB\n", seed + 1, test::must(idle, Message::command("status"))["memory_mb"].dump());
    }
  }
}

}  // namespace
}  // namespace talus
