#include <limits>

#include "host/built_in.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

constexpr std::int64_t all_layers = std::numeric_limits<std::uint32_t>::max();

BodyTraits read_traits(Fields& fields, const BodyTraits& now) {
  return {
      .tag = fields.seed("tag", now.tag),
      .layers = static_cast<std::uint32_t>(fields.integer("layers", 0, all_layers, now.layers)),
      .collides_with = static_cast<std::uint32_t>(fields.integer("collides_with", 0, all_layers, now.collides_with)),
      .kinematic = fields.flag("kinematic", now.kinematic),
      .unbreakable = fields.flag("unbreakable", now.unbreakable)};
}

std::optional<DVec3> read_point(Fields& fields) {
  return fields.has("at") ? std::optional(fields.position("at")) : std::nullopt;
}

Result<BodyState> read_body(const Simulation& simulation, Fields& fields) {
  const VolumeId id = read_id(fields, "body");
  TALUS_TRY(fields.check());
  if (const std::optional<BodyState> state = simulation.physics().body(id)) return *state;
  return fail("there is no body {}", id);
}

Result<Message> body(Simulation& simulation, Fields& fields) {
  BodyOptions options{.boxes = fields.boxes("boxes"),
                      .pose = {fields.position("at", DVec3(0)), fields.rotation("rotation")},
                      .velocity = Vec3(fields.vector("velocity", max_body_speed, DVec3(0))),
                      .spin = Vec3(fields.vector("spin", max_body_spin, DVec3(0))),
                      .traits = read_traits(fields, {})};
  const std::string material = fields.text("material");
  TALUS_TRY(fields.check());
  const Result<Voxel> voxel = simulation.world().palette().plain(material);
  TALUS_TRY(voxel);
  options.voxel = *voxel;
  return simulation.add_body(options).transform(id_reply);
}

Result<Message> traits(Simulation& simulation, Fields& fields) {
  const Result<BodyState> state = read_body(simulation, fields);
  TALUS_TRY(state);
  const BodyTraits next = read_traits(fields, state->traits);
  TALUS_TRY(fields.check());
  TALUS_TRY(simulation.physics().set_traits(state->id, next));
  return Message()
      .add("tag", next.tag)
      .add("layers", next.layers)
      .add("collides_with", next.collides_with)
      .add("kinematic", next.kinematic)
      .add("unbreakable", next.unbreakable);
}

Result<Message> move(Simulation& simulation, Fields& fields) {
  const Result<BodyState> state = read_body(simulation, fields);
  TALUS_TRY(state);
  const DVec3 at = fields.position("at", state->position);
  const Quat rotation = fields.has("rotation") ? fields.rotation("rotation") : state->rotation;
  const Vec3 velocity(fields.vector("velocity", max_body_speed, DVec3(state->velocity)));
  const Vec3 spin(fields.vector("spin", max_body_spin, DVec3(state->spin)));
  TALUS_TRY(fields.check());
  TALUS_TRY(check_inside(simulation.world(), at));
  if (fields.has("at") || fields.has("rotation")) TALUS_TRY(simulation.physics().set_pose(state->id, at, rotation));
  return simulation.physics().set_motion(state->id, velocity, spin).transform(empty_reply);
}

Result<Message> impulse(Simulation& simulation, Fields& fields) {
  const VolumeId id = read_id(fields, "body");
  const Vec3 amount(fields.vector("impulse", max_load));
  const std::optional<DVec3> at = read_point(fields);
  TALUS_TRY(fields.check());
  return simulation.physics().apply_impulse(id, amount, at).transform(empty_reply);
}

Result<Message> force(Simulation& simulation, Fields& fields) {
  const VolumeId id = read_id(fields, "body");
  const Thrust thrust{Vec3(fields.vector("force", max_load, DVec3(0))), read_point(fields),
                      Vec3(fields.vector("torque", max_load, DVec3(0))),
                      static_cast<int>(fields.integer("ticks", 1, 1'000'000, 1))};
  TALUS_TRY(fields.check());
  return simulation.physics().apply_thrust(id, thrust).transform(empty_reply);
}

Result<Message> trigger(Simulation& simulation, Fields& fields) {
  const Shape shape = fields.shape();
  const auto layers = static_cast<std::uint32_t>(fields.integer("layers", 0, all_layers, all_layers));
  TALUS_TRY(fields.check());
  return simulation.triggers().add(shape, layers).transform(id_reply);
}

Result<Message> remove(Simulation& simulation, Fields& fields) {
  if (fields.keys().size() != 1) return fail(R"(it needs exactly one of "body", "joint" and "trigger")");
  const std::string kind = fields.keys().front();
  const std::uint64_t id = read_id(fields, kind);
  TALUS_TRY(fields.check());
  if (kind == "trigger") return simulation.triggers().remove(id).transform(empty_reply);
  return (kind == "body" ? simulation.physics().remove_body(id) : simulation.physics().remove_joint(id))
      .transform(empty_reply);
}

Result<Message> clear_debris(Simulation& simulation, Fields& /*fields*/) {
  return Message().add("cleared", simulation.physics().remove_sleeping_bodies());
}

}  // namespace

void add_body_commands(Host& host) {
  const auto with_traits = [](std::vector<std::string> fields) {
    fields.insert(fields.end(), {"tag", "layers", "collides_with", "kinematic", "unbreakable"});
    return fields;
  };
  add_command(host, "body", with_traits({"boxes", "material", "at", "rotation", "velocity", "spin"}), body);
  add_command(host, "traits", with_traits({"body"}), traits, CommandKind::control);
  add_command(host, "move", {"body", "at", "rotation", "velocity", "spin"}, move, CommandKind::control);
  add_command(host, "impulse", {"body", "impulse", "at"}, impulse, CommandKind::control);
  add_command(host, "force", {"body", "force", "at", "torque", "ticks"}, force, CommandKind::control);
  add_command(host, "trigger", {"box", "sphere", "capsule", "layers"}, trigger, CommandKind::control);
  add_command(host, "remove", {"body", "joint", "trigger"}, remove);
  add_command(host, "clear_debris", {}, clear_debris);
}

}  // namespace talus
