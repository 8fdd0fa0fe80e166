#include <algorithm>

#include "host/built_in.hpp"
#include "talus/figure/hero.hpp"
#include "talus/host/cast.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

DVec2 read_level_vector(Fields& fields, std::string_view key, const DVec2& fallback) {
  if (!fields.has(key)) return fallback;
  const std::vector<double> numbers = fields.numbers(key, 2);
  return {numbers[0], numbers[1]};
}

Message describe_actor(const Actor& actor) {
  return Message()
      .add("id", actor.id)
      .add("position", actor.position)
      .add("velocity", actor.velocity)
      .add("facing", actor.facing)
      .add("size", actor.size())
      .add("grounded", actor.grounded)
      .add("tag", actor.traits.tag)
      .add("look", actor.traits.look);
}

ActorTraits read_actor_traits(Fields& fields, const ActorTraits& given) {
  return {.size = fields.vector("size", ActorTraits::largest, given.size),
          .step_height = fields.number("step_height", 0, ActorTraits::largest, given.step_height),
          .jump_height = fields.number("jump_height", 0, ActorTraits::largest, given.jump_height),
          .fall_speed = fields.number("fall_speed", 0, 60, given.fall_speed),
          .push_out = fields.number("push_out", 0, 100, given.push_out),
          .push_in = fields.number("push_in", 0, 100, given.push_in),
          .turns = fields.flag("turns", given.turns),
          .tag = fields.seed("tag", given.tag),
          .look = fields.text("look", given.look)};
}

Result<Message> change_actor(Simulation& simulation, const Wardrobe& wardrobe, Fields& fields) {
  Actors& actors = simulation.actors();
  const bool exists = fields.has("id");
  ActorId id = exists ? read_id(fields, "id") : 0;
  TALUS_TRY(fields.check());
  if (exists && actors.find(id) == nullptr) return fail("there is no actor {}", id);
  const Actor before = exists ? *actors.find(id) : Actor();
  const DVec3 at = fields.position("at", exists ? std::optional(before.position) : std::nullopt);
  const ActorTraits traits = read_actor_traits(fields, before.traits);
  const DVec2 walk = read_level_vector(fields, "walk", before.walk);
  const DVec2 facing = read_level_vector(fields, "face", before.facing);
  const DVec3 aim = fields.vector("aim", world_limit, DVec3(before.aim));
  const bool jumps = fields.flag("jump", false);
  const bool goes = fields.flag("remove", false);
  TALUS_TRY(fields.check());
  if (goes) return exists ? actors.remove(id).transform(empty_reply) : fail(R"("remove" needs an "id")");
  if (fields.has("look")) TALUS_TRY(wardrobe.parse(traits.look));
  if (fields.has("at")) TALUS_TRY(check_inside(simulation.world(), at));
  if (!(glm::length(walk) <= Actors::max_speed)) return fail("\"walk\" is at most {} m/s", Actors::max_speed);
  if (!std::isnormal(glm::length(facing))) return fail("\"face\" must not be zero, or vast");

  TALUS_TRY(exists ? actors.set_traits(id, traits)
                   : actors.add(at, traits).transform([&](ActorId made) { id = made; }));
  TALUS_ASSERT(actors.walk(id, walk) && actors.aim(id, aim));
  if (fields.has("face")) TALUS_ASSERT(actors.face(id, facing));
  if (fields.has("at")) TALUS_ASSERT(actors.place(id, at));
  if (jumps) TALUS_ASSERT(actors.jump(id));
  return describe_actor(*actors.find(id));
}

Result<Message> list_actors(Simulation& simulation, Fields& fields) {
  Actors& actors = simulation.actors();
  std::vector<Message> list;
  if (fields.keys().empty()) {
    std::ranges::transform(actors.all(), std::back_inserter(list), describe_actor);
    return Message().add("actors", list);
  }
  const Shape shape = fields.shape();
  TALUS_TRY(fields.check());
  TALUS_TRY(check_shape(simulation.world(), shape));
  const auto* ball = std::get_if<Sphere>(&shape);
  for (const ActorId id :
       ball ? actors.in_range(ball->centre, ball->radius) : actors.overlapping(std::get<DBox>(shape)))
    list.push_back(describe_actor(*actors.find(id)));
  return Message().add("actors", list);
}

Result<Message> set_room(Simulation& simulation, Fields& fields) {
  const DBox room = fields.has("box") ? std::get<DBox>(fields.shape()) : DBox();
  TALUS_TRY(fields.check());
  TALUS_TRY(check_position(room.min));
  TALUS_TRY(check_position(room.max));
  if (fields.has("box") && room.empty()) return fail("a room needs its min below its max");
  TALUS_TRY(simulation.actors().set_room(room));
  return Message();
}

Result<Message> play_platformer(Simulation& simulation, const Wardrobe& wardrobe, Fields& fields) {
  Platformer& platformer = simulation.platformer();
  const PlatformerState& state = platformer.state();
  const bool on = fields.flag("on", state.on);
  const bool blasts = fields.flag("blasts", state.blasts);
  const std::string look = fields.text("look", state.look);
  const DVec2 run = read_level_vector(fields, "run", DVec2(0));
  const bool jumps = fields.flag("jump", false);
  const bool pounds = fields.flag("pound", false);
  const bool kicks = fields.flag("kick", false);
  TALUS_TRY(fields.check());
  if (fields.has("look")) TALUS_TRY(wardrobe.parse(look));
  if (!(glm::length(run) <= world_limit)) return fail("\"run\" is a direction, and at most {} long", world_limit);
  if (on && !simulation.player().state()) return fail(R"(there is no player yet: "player" with "at" creates one)");
  if (!on && (run != DVec2(0) || jumps || pounds || kicks)) return fail("it is off: \"on\" turns it on");
  if (on && !state.on && simulation.vehicles().boarded() == 0) simulation.player().fly(false);
  platformer.turn_on(on);
  platformer.choose_blasts(blasts);
  platformer.dress(look);
  if (fields.has("run")) TALUS_TRY(platformer.run(run));
  if (jumps) platformer.jump();
  if (pounds) platformer.pound();
  if (kicks) platformer.kick();
  return Message().add("on", on).add("move", name_of(state.move)).add("facing", state.facing).add("look", state.look);
}

Result<Message> pound_ground(Simulation& simulation, Fields& fields) {
  const std::vector<std::string> effects{"crater", "blast", "mound"};
  const DVec3 at = fields.position("at");
  const std::string effect = fields.text("effect", effects[0]);
  TALUS_TRY(fields.check());
  TALUS_TRY(check_inside(simulation.world(), at));
  const auto found = std::ranges::find(effects, effect);
  if (found == effects.end()) return fail("unknown effect \"{}\"{}", effect, suggest(effect, effects));
  strike_ground(simulation, at, static_cast<Pound>(found - effects.begin()));
  return Message();
}

Message describe_vehicle(Simulation& simulation, const Vehicle& vehicle) {
  const BodyState body = simulation.physics().body(vehicle.body).value();
  const Vec3 ahead = body.rotation * Vec3(0, 0, 1);
  return Message()
      .add("id", vehicle.id)
      .add("body", body.id)
      .add("position", body.position)
      .add("heading", ahead)
      .add("speed", glm::dot(body.velocity, ahead))
      .add("wheels", std::ranges::count(vehicle.wheels, true, &Wheel::attached))
      .add("touching", std::ranges::count(vehicle.wheels, true, &Wheel::touching))
      .add("boarded", simulation.vehicles().boarded() == vehicle.id);
}

Result<Message> make_truck(Simulation& simulation, Fields& fields) {
  const DVec3 at = fields.position("at");
  const DVec2 heading = read_level_vector(fields, "heading", {0, -1});
  TALUS_TRY(fields.check());
  return add_truck(simulation, at, heading).transform([&](VehicleId id) {
    return describe_vehicle(simulation, *simulation.vehicles().find(id).value());
  });
}

Result<Message> drive(Simulation& simulation, Fields& fields) {
  Vehicles& vehicles = simulation.vehicles();
  const VehicleId id =
      !fields.has("vehicle") && vehicles.boarded() != 0 ? vehicles.boarded() : read_id(fields, "vehicle");
  TALUS_TRY(fields.check());
  const Result<const Vehicle*> vehicle = vehicles.find(id);
  TALUS_TRY(vehicle);
  const Driving before = (*vehicle)->driving;
  const Driving driving{fields.number("throttle", -1, 1, before.throttle), fields.number("steer", -1, 1, before.steer),
                        fields.flag("brake", before.brake)};
  const bool aboard = fields.flag("board", vehicles.boarded() == id);
  const bool upright = fields.flag("upright", false);
  TALUS_TRY(fields.check());
  TALUS_TRY(vehicles.drive(id, driving));
  if (aboard && vehicles.boarded() != id) TALUS_ASSERT(vehicles.board(id));
  if (!aboard && vehicles.boarded() == id) vehicles.alight();
  if (upright) TALUS_ASSERT(vehicles.set_upright(id));
  return describe_vehicle(simulation, **vehicle);
}

Result<Message> list_vehicles(Simulation& simulation, Fields& /*fields*/) {
  std::vector<Message> list;
  for (const Vehicle& vehicle : cast_of(simulation).vehicles) list.push_back(describe_vehicle(simulation, vehicle));
  return Message().add("vehicles", list);
}

Result<Message> change_scenery(Simulation& simulation, const Wardrobe& wardrobe, Fields& fields) {
  if (fields.has("remove")) {
    const std::uint64_t id = read_id(fields, "remove");
    TALUS_TRY(fields.check());
    if (fields.keys().size() > 1) return fail("\"remove\" takes no other field");
    return simulation.scenery().remove(id).transform(empty_reply);
  }
  if (fields.has("file") == fields.has("look")) return fail(R"(it needs one of "file" and "look")");
  const std::string source = fields.text(fields.has("file") ? "file" : "look");
  SceneryPiece piece{.pose = {fields.position("at"), fields.rotation("rotation")},
                     .scale = fields.number("scale", 1e-4, 100, hero_unit),
                     .merged = fields.flag("merge", false)};
  TALUS_TRY(fields.check());
  const auto build = [&](const HeroLook& look) { return wardrobe.build(look); };
  Result<BoxModel> model = fields.has("file") ? read_box_model(source) : wardrobe.parse(source).transform(build);
  TALUS_TRY(model);
  const Bounds<float> units = model->bounds();
  const DBox bounds = transformed({DVec3(units.min) * piece.scale, DVec3(units.max) * piece.scale}, piece.pose.basis(),
                                  piece.pose.position);
  piece.model = std::make_shared<const BoxModel>(std::move(*model));
  return simulation.scenery().add(piece).transform(
      [&](std::uint64_t id) { return id_reply(id).add("bounds", bounds); });
}

}  // namespace

void add_cast_commands(Host& host) {
  using enum CommandKind;
  // Most hosts never dress anyone.
  const auto wardrobe = std::make_shared<std::optional<Wardrobe>>();
  const auto dressing = [&host, wardrobe](Result<Message> (*run)(Simulation&, const Wardrobe&, Fields&)) {
    return [&host, wardrobe, run](Fields& fields) {
      return run(host.simulation(), *wardrobe ? **wardrobe : wardrobe->emplace(), fields);
    };
  };
  host.commands().add({"actor",
                       {"id", "at", "walk", "face", "aim", "jump", "remove", "size", "step_height", "jump_height",
                        "fall_speed", "push_out", "push_in", "turns", "tag", "look"},
                       dressing(change_actor),
                       control});
  host.commands().add(
      {"platformer", {"on", "run", "jump", "pound", "kick", "blasts", "look"}, dressing(play_platformer), control});
  add_command(host, "actors", {"box", "sphere"}, list_actors, query);
  add_command(host, "room", {"box"}, set_room, control);
  add_command(host, "pound", {"at", "effect"}, pound_ground);
  add_command(host, "truck", {"at", "heading"}, make_truck);
  add_command(host, "drive", {"vehicle", "throttle", "steer", "brake", "board", "upright"}, drive, control);
  add_command(host, "vehicles", {}, list_vehicles, query);
  host.commands().add(
      {"scenery", {"file", "look", "at", "rotation", "scale", "merge", "remove"}, dressing(change_scenery), import});
}

}  // namespace talus
