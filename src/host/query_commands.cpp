#include <limits>

#include "host/built_in.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"
#include "talus/world/queries.hpp"

namespace talus {
namespace {

Result<Message> bodies(Simulation& simulation, Fields& /*fields*/) {
  std::vector<Message> list;
  for (const BodyState& body : simulation.physics().bodies()) {
    list.push_back(Message()
                       .add("id", body.id)
                       .add("position", body.position)
                       .add("rotation", body.rotation)
                       .add("velocity", body.velocity)
                       .add("spin", body.spin)
                       .add("voxels", body.voxels)
                       .add("mass", body.mass)
                       .add("asleep", body.asleep)
                       .add("tag", body.traits.tag));
  }
  return Message().add("bodies", list);
}

Result<Message> count(Simulation& simulation, Fields& fields) {
  const World& world = simulation.world();
  const Shape shape = fields.shape();
  TALUS_TRY(fields.check());
  TALUS_TRY(check_shape(world, shape));
  const std::vector<std::int64_t> counts = count_materials(world, shape);
  const double cell_volume = world.voxel_size() * world.voxel_size() * world.voxel_size();
  std::vector<std::int64_t> levels;
  Message voxels;
  Message fluids;
  for (std::size_t id = 0; id < counts.size(); ++id) {
    const Material& material = world.palette().materials().all()[id];
    if (counts[id] == 0) continue;
    if (material.fluid) {
      if (levels.empty()) levels = count_fluid_levels(world, shape);
      fluids.add(material.name, static_cast<double>(levels[id]) / Condition::full_fill * cell_volume);
    } else {
      voxels.add(material.name, counts[id]);
    }
  }
  return Message().add("voxels", voxels).add("fluids", fluids);
}

template <class Hit>
Message describe_hit(const World& world, const std::optional<Hit>& hit) {
  if (!hit) return Message().add("hit", false);
  return Message()
      .add("hit", true)
      .add("at", hit->at)
      .add("normal", hit->normal)
      .add("distance", hit->distance)
      .add("material", world.palette().material(hit->voxel).name)
      .add("color", world.palette()[world.palette().sound(hit->voxel)].look.color)
      .add("body", hit->volume);
}

Result<Message> find_overlaps(Simulation& simulation, Fields& fields) {
  const Shape shape = fields.shape();
  TALUS_TRY(fields.check());
  TALUS_TRY(check_shape(simulation.world(), shape));
  return Message().add("bodies", overlap(simulation.world(), shape));
}

Result<Message> cast(Simulation& simulation, Fields& fields) {
  const Shape shape = fields.shape();
  const DVec3 direction = fields.direction("direction");
  const double range = fields.number("range", 0, std::numeric_limits<double>::max(), 1000);
  TALUS_TRY(fields.check());
  TALUS_TRY(check_shape(simulation.world(), shape));
  return describe_hit(simulation.world(), cast_shape(simulation.world(), shape, direction, range));
}

Result<Message> cast_ray(Simulation& simulation, Fields& fields) {
  const DVec3 from = fields.position("from");
  const DVec3 direction = fields.direction("direction");
  const double range = fields.number("range", 0, std::numeric_limits<double>::max(), 1000);
  TALUS_TRY(fields.check());
  return describe_hit(simulation.world(), simulation.raycast(from, direction, range));
}

}  // namespace

void add_query_commands(Host& host) {
  add_command(host, "bodies", {}, bodies, CommandKind::query);
  add_command(host, "count", {"box", "sphere", "capsule"}, count, CommandKind::query);
  add_command(host, "overlap", {"box", "sphere", "capsule"}, find_overlaps, CommandKind::query);
  add_command(host, "cast", {"box", "sphere", "capsule", "direction", "range"}, cast, CommandKind::query);
  add_command(host, "raycast", {"from", "direction", "range"}, cast_ray, CommandKind::query);
}

}  // namespace talus
