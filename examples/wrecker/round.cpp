#include "round.hpp"

#include "talus/sim/simulation.hpp"

namespace wrecker {
namespace {

using namespace talus;

constexpr std::uint32_t charges_a_round = 5;
constexpr std::uint32_t fuse_ticks = 2 * ticks_per_second;

class Referee final : public System {
 public:
  explicit Referee(Simulation& world) : world_(world) {}

  std::string_view name() const override { return "wrecker"; }
  int version() const override { return 1; }
  void visit(StateVisitor& visitor) override {
    visitor(round.ticks_left, round.charges, round.fuse, round.charge_at, round.wrecked);
  }

  void step() override {
    if (round.fuse > 0 && --round.fuse == 0) std::ignore = world_.blast({.at = round.charge_at, .radius = 4});
    if (round.ticks_left == 0) return;
    --round.ticks_left;
    // What is smashed or knocked loose counts once, as it leaves the terrain.
    const Events& events = world_.pending_events();
    for (const Fracture& fracture : events.fractures) {
      if (fracture.volume == terrain_id) count(fracture.material, fracture.size);
    }
    for (const Split& split : events.splits) {
      if (split.parent == terrain_id) count(split.material, split.size);
    }
  }

  Round round;

 private:
  void count(MaterialId material, double size) {
    const std::string& name = world_.world().palette().materials()[material].name;
    if (name != "grass" && name != "dirt") round.wrecked += size;
  }

  Simulation& world_;
};

Round& round_of(Simulation& world) { return world.find_system<Referee>()->round; }

Result<Message> start_round(Simulation& world, Fields& fields) {
  const auto seconds = static_cast<std::uint32_t>(fields.integer("seconds", 1, 600, 60));
  TALUS_TRY(fields.check());
  round_of(world) = {.ticks_left = seconds * ticks_per_second, .charges = charges_a_round};
  return Message();
}

Result<Message> drop_charge(Simulation& world) {
  Round& round = round_of(world);
  if (round.ticks_left == 0) return fail("the round is over");
  if (round.charges == 0) return fail("there are no charges left");
  if (round.fuse > 0) return fail("a fuse is still burning");
  const auto truck = world.vehicles().find(world.vehicles().boarded());
  if (!truck) return fail("the truck is gone");
  round.charge_at = world.physics().body((*truck)->body).value_or(BodyState()).position;
  round.fuse = fuse_ticks;
  return Message().add("charges", --round.charges);
}

}  // namespace

void add_rules(Host& host) {
  host.add_system([](Simulation& world) { return std::make_unique<Referee>(world); });
  host.game_view() = [](Simulation& world) { return round_of(world); };
  CommandRegistry& commands = host.commands();
  commands.add({"round",
                {"seconds"},
                [&](Fields& fields) { return start_round(host.simulation(), fields); },
                CommandKind::control});
  commands.add({"charge", {}, [&](Fields&) { return drop_charge(host.simulation()); }, CommandKind::control});
  commands.add({"score",
                {},
                [&](Fields&) { return Message().add("score", round_of(host.simulation()).score()); },
                CommandKind::query});
}

}  // namespace wrecker
