#include <cmath>

#include "host/built_in.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

constexpr double any_size = 1e30;  // The simulation has the real limit, and a better message.

Result<Message> fill(Simulation& simulation, Fields& fields) {
  const Shape shape = fields.shape();
  const std::string material = fields.text("material");
  TALUS_TRY(fields.check());
  const Result<Voxel> voxel = simulation.world().palette().plain(material);
  TALUS_TRY(voxel);
  return simulation.fill(shape, *voxel).transform([](std::int64_t changed) {
    return Message().add("changed", changed);
  });
}

Result<Message> carve(Simulation& simulation, Fields& fields) {
  const Shape shape = fields.shape();
  TALUS_TRY(fields.check());
  return simulation.carve(shape).transform(describe);
}

Result<Message> blast(Simulation& simulation, Fields& fields) {
  const Blast blast{fields.position("at"), fields.number("radius", 0, any_size),
                    fields.number("power", 0, 1e9, Blast().power)};
  TALUS_TRY(fields.check());
  return simulation.blast(blast).transform(describe);
}

Result<Message> dig(Simulation& simulation, Fields& fields) {
  const DVec3 from = fields.position("from");
  const DVec3 direction = fields.direction("direction");
  const double range = fields.number("range", 0, any_size, 1000);
  TALUS_TRY(fields.check());
  const std::optional<RayHit> hit = simulation.raycast(from, direction, range);
  return describe(hit ? simulation.dig(*hit) : Destruction());
}

Result<Message> laser(Simulation& simulation, Fields& fields) {
  const DVec3 from = fields.position("from");
  const DVec3 direction = fields.direction("direction");
  const double radius = fields.number("radius", 0, any_size);
  const double range = fields.number("range", 0, any_size, 250);
  TALUS_TRY(fields.check());
  return simulation.cut_beam({from, from + direction * range, radius}).transform(describe);
}

Result<Message> damage(Simulation& simulation, Fields& fields) {
  const Shape shape = fields.shape();
  const double amount = fields.number("amount", 0, any_size);
  TALUS_TRY(fields.check());
  return simulation.damage(shape, amount).transform(describe);
}

Result<Message> ignite(Simulation& simulation, Fields& fields) {
  const Shape shape = fields.shape();
  TALUS_TRY(fields.check());
  return simulation.ignite(shape).transform([](std::int64_t lit) { return Message().add("lit", lit); });
}

Result<Message> player(Simulation& simulation, Fields& fields) {
  Player& player = simulation.player();
  const DVec3 at = fields.position("at", DVec3(0));
  const std::vector<double> walk = fields.has("walk") ? fields.numbers("walk", 2) : std::vector<double>(2);
  const double rise = fields.number("rise", -Player::max_speed, Player::max_speed, 0);
  const bool jump = fields.flag("jump", false);
  const bool fly = fields.flag("fly", false);
  TALUS_TRY(fields.check());
  if (std::abs(walk[0]) > Player::max_speed || std::abs(walk[1]) > Player::max_speed) {
    return fail("\"walk\" is at most {} m/s on each axis", Player::max_speed);
  }
  if (fields.has("at")) {
    TALUS_TRY(check_inside(simulation.world(), at));
    if (simulation.vehicles().boarded() != 0) simulation.vehicles().alight();
    TALUS_TRY(player.place(at));
  }
  if (!player.state()) return fail("there is no player yet: \"at\" creates one");
  if (fields.has("walk")) TALUS_TRY(player.walk({walk[0], walk[1]}));
  if (fields.has("rise")) TALUS_TRY(player.rise(rise));
  if (fields.has("fly")) player.fly(fly);
  if (jump) player.jump();
  const PlayerState& state = *player.state();
  return Message()
      .add("position", state.position)
      .add("velocity", state.velocity)
      .add("grounded", state.grounded)
      .add("swimming", state.swimming);
}

}  // namespace

Message describe(const Destruction& destruction) {
  return Message()
      .add("removed", destruction.removed)
      .add("detached", destruction.detached)
      .add("dust", destruction.dust)
      .add("bodies", destruction.bodies);
}

void add_edit_commands(Host& host) {
  add_command(host, "fill", {"box", "sphere", "capsule", "material"}, fill);
  add_command(host, "carve", {"box", "sphere", "capsule"}, carve);
  add_command(host, "blast", {"at", "radius", "power"}, blast);
  add_command(host, "dig", {"from", "direction", "range"}, dig);
  add_command(host, "laser", {"from", "direction", "radius", "range"}, laser);
  add_command(host, "damage", {"box", "sphere", "capsule", "amount"}, damage);
  add_command(host, "ignite", {"box", "sphere", "capsule"}, ignite);
  add_command(host, "player", {"at", "walk", "jump", "fly", "rise"}, player, CommandKind::control);
}

}  // namespace talus
