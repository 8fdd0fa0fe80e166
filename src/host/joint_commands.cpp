#include <algorithm>
#include <array>

#include "host/built_in.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

std::array<std::string, 3> kind_names() { return {"distance", "ball", "hinge"}; }

float read_float(Fields& fields, std::string_view key, double min, double max, std::optional<double> fallback = 0) {
  return static_cast<float>(fields.number(key, min, max, fallback));
}

// A speed alone means a motor that nothing stalls.
Motor read_motor(Fields& fields) {
  return {read_float(fields, "speed", -max_body_spin, max_body_spin),
          read_float(fields, "max_torque", 0, max_load, fields.has("speed") ? max_load : 0)};
}

Result<Message> joint(Simulation& simulation, Fields& fields) {
  JointOptions options{.volumes = {read_id(fields, "a"), read_id(fields, "b")},
                       .anchors = {fields.position("anchor_a")},
                       .hertz = read_float(fields, "hertz", 0, 60),
                       .damping_ratio = read_float(fields, "damping", 0, 100),
                       .max_force = read_float(fields, "max_force", 0, max_load),
                       .motor = read_motor(fields)};
  options.anchors[1] = fields.position("anchor_b", options.anchors[0]);
  if (fields.has("length")) options.length = fields.number("length", 0, world_limit);
  if (fields.has("limits")) {
    const std::vector<double> limits = fields.numbers("limits", 2);
    options.limits = Vec2(limits[0], limits[1]);
  }
  const std::string kind = fields.text("kind", "distance");
  if (kind == "hinge" || fields.has("axis")) options.axis = Vec3(fields.direction("axis"));
  TALUS_TRY(fields.check());
  const auto kinds = kind_names();
  const auto* named = std::ranges::find(kinds, kind);
  if (named == kinds.end()) return fail("unknown kind of joint \"{}\"{}", kind, suggest(kind, kinds));
  options.kind = static_cast<JointKind>(named - kinds.begin());
  return simulation.physics().add_joint(options).transform(id_reply);
}

Result<Message> motor(Simulation& simulation, Fields& fields) {
  const JointId id = read_id(fields, "joint");
  const Motor next = read_motor(fields);
  TALUS_TRY(fields.check());
  return simulation.physics().set_motor(id, next).transform(empty_reply);
}

Result<Message> anchor(Simulation& simulation, Fields& fields) {
  const JointId id = read_id(fields, "joint");
  const DVec3 at = fields.position("at");
  TALUS_TRY(fields.check());
  return simulation.physics().move_anchor(id, at).transform(empty_reply);
}

Result<Message> rope(Simulation& simulation, Fields& fields) {
  RopeOptions options{.from = fields.position("from"),
                      .to = fields.position("to"),
                      .segments = static_cast<int>(fields.integer("segments", 1, 1000, RopeOptions().segments)),
                      .pinned = fields.flag("pinned", false)};
  const std::string material = fields.text("material", "rope");
  TALUS_TRY(fields.check());
  TALUS_TRY(check_inside(simulation.world(), options.from));
  TALUS_TRY(check_inside(simulation.world(), options.to));
  const Result<Voxel> voxel = simulation.world().palette().plain(material);
  TALUS_TRY(voxel);
  options.voxel = *voxel;
  return simulation.physics().add_rope(options).transform(
      [](const std::vector<VolumeId>& ids) { return Message().add("bodies", ids); });
}

Result<Message> joints(Simulation& simulation, Fields& /*fields*/) {
  std::vector<Message> list;
  for (const JointState& state : simulation.physics().joints()) {
    list.push_back(Message()
                       .add("id", state.id)
                       .add("kind", kind_names()[static_cast<int>(state.kind)])
                       .add("a", state.volumes[0])
                       .add("b", state.volumes[1])
                       .add("anchor_a", state.anchors[0])
                       .add("anchor_b", state.anchors[1])
                       .add("angle", state.angle)
                       .add("force", state.force));
  }
  return Message().add("joints", list);
}

}  // namespace

void add_joint_commands(Host& host) {
  add_command(host, "joint",
              {"a", "b", "anchor_a", "anchor_b", "kind", "length", "hertz", "damping", "max_force", "axis", "speed",
               "max_torque", "limits"},
              joint, CommandKind::control);
  add_command(host, "motor", {"joint", "speed", "max_torque"}, motor, CommandKind::control);
  add_command(host, "anchor", {"joint", "at"}, anchor, CommandKind::control);
  add_command(host, "rope", {"from", "to", "segments", "pinned", "material"}, rope);
  add_command(host, "joints", {}, joints, CommandKind::query);
}

}  // namespace talus
