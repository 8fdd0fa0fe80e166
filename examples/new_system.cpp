// Adds a system, a shower of meteors, that joins the ticks, the hash and saves. The engine is not edited.

#include "talus/host/host.hpp"
#include "talus/sim/simulation.hpp"

namespace {

using namespace talus;

class Meteors final : public System {
 public:
  explicit Meteors(Simulation& world) : world_(world) {}

  std::string_view name() const override { return "meteors"; }
  int version() const override { return 1; }

  void step() override {
    if (left == 0 || world_.tick() % 20 != 0) return;
    // Chance comes from the state, never from a clock or a global generator.
    Random random(world_.tick());
    const DVec3 at{random.between(-5, 5), 20, random.between(-5, 5)};
    const Result<VolumeId> meteor = world_.world().palette().plain("stone").and_then([&](Voxel stone) {
      return world_.add_body(
          {.boxes = {{DVec3(0), DVec3(0.6)}}, .voxel = stone, .pose = {at}, .velocity = {5, -30, 0}});
    });
    if (meteor) --left;
  }

  // This one function hashes, saves and loads.
  void visit(StateVisitor& visitor) override { visitor(left); }

  std::uint32_t left = 0;

 private:
  Simulation& world_;
};

void add_meteors(Host& host) {
  host.add_system([](Simulation& world) { return std::make_unique<Meteors>(world); });
  const auto start = [&host](Fields& fields) -> Result<Message> {
    const auto count = static_cast<std::uint32_t>(fields.integer("count", 0, 1000));
    TALUS_TRY(fields.check());
    host.simulation().find_system<Meteors>()->left = count;
    return Message();
  };
  host.commands().add({"meteors", {"count"}, start, CommandKind::control});
}

// A second host takes over from a save in the middle of a shower, and must end as the first does.
Result<> run(const std::string& path) {
  const Message two_seconds = Message::command("step").add("ticks", 120);
  Host first;
  add_meteors(first);
  for (const Message& command :
       {Message::command("world").add("level", "flat"), Message::command("meteors").add("count", 10), two_seconds,
        Message::command("save").add("file", path), two_seconds})
    TALUS_TRY(first.execute(command).result());

  Host second;
  add_meteors(second);
  TALUS_TRY(second.execute(Message::command("load").add("file", path)).result());
  const std::uint32_t left = second.simulation().find_system<Meteors>()->left;
  TALUS_TRY(second.execute(two_seconds).result());
  if (first.hash() != second.hash()) return fail("the two worlds differ");
  fmt::print("saved with {} meteors to come; both worlds end at {:016x}\n", left, first.hash());
  return {};
}

}  // namespace

int main(int argc, char** argv) {
  const Result<> outcome = run(argc > 1 ? argv[1] : "meteors.talus");
  if (!outcome) fmt::print(stderr, "{}\n", outcome.error().message);
  return outcome ? 0 : 1;
}
