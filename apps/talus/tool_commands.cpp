#include "tool_commands.hpp"

#include <algorithm>
#include <cmath>

#include "hand.hpp"
#include "staging.hpp"
#include "talus/sim/simulation.hpp"

namespace talus {
namespace {

constexpr double crate_edge = 0.8;
constexpr double crate_toss_speed = 2;
constexpr double crate_below_eye = 0.7;  // Metres. From eye height it would land hard enough to chip.

struct Ray {
  DVec3 from;
  DVec3 direction;
};

Ray read_ray(Fields& fields) { return {fields.position("from"), fields.direction("direction")}; }

Result<RayHit> aim(const Simulation& simulation, const Ray& ray) {
  if (const auto hit = simulation.raycast(ray.from, ray.direction, tool_range)) return *hit;
  return fail("nothing there within {} m", tool_range);
}

// A ball about the middle of the voxel that was hit holds that voxel, however large voxels are.
DVec3 middle_of(const World& world, const RayHit& hit) {
  const DVec3 local = (DVec3(hit.cell) + 0.5) * world.voxel_size();
  return hit.volume == terrain_id ? local : world.volumes().at(hit.volume).pose.to_world(local);
}

Result<Sphere> aimed_ball(const Simulation& simulation, Fields& fields) {
  const Ray ray = read_ray(fields);
  const double radius = fields.number("radius", min_tool_radius, max_tool_radius, Blast().radius);
  TALUS_TRY(fields.check());
  return aim(simulation, ray).transform([&](const RayHit& hit) {
    return Sphere{middle_of(simulation.world(), hit), radius};
  });
}

// A cube of `edge` voxels that stands on the face that was hit, as nearly centred on it as the grid allows.
IBox block_on(const RayHit& hit, int edge) {
  IVec3 corner = hit.cell - (edge - 1) / 2;
  for (int axis = 0; axis < 3; ++axis) {
    if (hit.face[axis] != 0) corner[axis] = hit.cell[axis] + (hit.face[axis] > 0 ? 1 : -edge);
  }
  return {corner, corner + edge};
}

bool buries(const DBox& block, const std::optional<PlayerState>& player) {
  if (!player) return false;
  constexpr double half = player_width / 2;
  constexpr double touching = 1e-3;
  return DBox{{-half, 0, -half}, {half, player_height, half}}.moved(player->position).grown(-touching).overlaps(block);
}

Result<Message> build(Host& host, Fields& fields) {
  const Ray ray = read_ray(fields);
  const std::string material = fields.text("material");
  const double size = fields.number("size", 0, max_tool_radius, 0);
  TALUS_TRY(fields.check());
  Simulation& simulation = host.simulation();
  const Result<Voxel> voxel = simulation.world().palette().plain(material);
  TALUS_TRY(voxel);
  const Result<RayHit> hit = aim(simulation, ray);
  TALUS_TRY(hit);
  if (hit->volume != terrain_id) return fail("cannot build on something loose");
  if (hit->face == IVec3(0)) return fail("cannot build from inside something solid");
  const double voxel_size = simulation.world().voxel_size();
  const DBox block =
      in_metres(block_on(*hit, std::max(1, static_cast<int>(std::lround(size / voxel_size)))), voxel_size);
  if (buries(block, host.snapshot()->player)) return fail("too close to build: step back");
  return simulation.fill(block, *voxel).transform([](std::int64_t changed) {
    return Message().add("changed", changed);
  });
}

// A ball of fluid that rests on the face that was hit, or on the fluid that covers that.
Result<Message> pour(Simulation& simulation, Fields& fields) {
  const Ray ray = read_ray(fields);
  const double radius = fields.number("radius", min_tool_radius, max_tool_radius, min_tool_radius);
  const std::string material = fields.text("material", "water");
  TALUS_TRY(fields.check());
  const World& world = simulation.world();
  const Result<Voxel> fluid = world.palette().plain(material);
  TALUS_TRY(fluid);
  if (!world.palette().material(*fluid).fluid) return fail("{} is not a fluid", material);
  const Result<RayHit> hit = aim(simulation, ray);
  TALUS_TRY(hit);
  const double size = world.voxel_size();
  IVec3 cell = voxel_at(hit->at + DVec3(hit->normal) * (size / 2), size);
  DVec3 outwards = hit->normal;
  for (; world.palette().material(world.voxel(cell)).fluid; ++cell.y) outwards = {0, 1, 0};
  const DVec3 centre = (DVec3(cell) + 0.5) * size + outwards * std::max(radius - size, 0.0);
  const Result<std::int64_t> changed = simulation.pour(Sphere{centre, radius}, *fluid);
  TALUS_TRY(changed);
  if (*changed == 0) return fail("no room to pour there");
  return Message().add("changed", *changed);
}

// Lights what is around the point that was hit, and on the terrain leaves a coal there.
Result<Message> drop_ember(Simulation& simulation, Fields& fields) {
  constexpr double coal_radius = 0.15;  // Metres.
  const Ray ray = read_ray(fields);
  const double radius = fields.number("radius", min_tool_radius, max_tool_radius, min_tool_radius);
  TALUS_TRY(fields.check());
  const World& world = simulation.world();
  const Result<Voxel> ember = world.palette().plain("ember");
  TALUS_TRY(ember);
  const Result<RayHit> hit = aim(simulation, ray);
  TALUS_TRY(hit);
  const Result<std::int64_t> lit = simulation.ignite(Sphere{middle_of(world, *hit), radius});
  TALUS_TRY(lit);
  const Sphere coal{(DVec3(hit->cell + hit->face) + 0.5) * world.voxel_size(), coal_radius};
  const DBox room = DBox{coal.centre, coal.centre}.grown(std::max(coal_radius, world.voxel_size() / 2));
  const bool has_place = hit->volume == terrain_id && !buries(room, simulation.player().state());
  const std::int64_t placed = has_place ? simulation.pour(coal, *ember).value_or(0) : 0;
  if (*lit == 0 && placed == 0) return fail("nothing there catches fire");
  return Message().add("lit", *lit).add("changed", placed);
}

Result<Message> toss_crate(Simulation& simulation, Fields& fields) {
  Ray ray = read_ray(fields);
  ray.from.y -= crate_below_eye;
  TALUS_TRY(fields.check());
  const Result<Voxel> wood = simulation.world().palette().plain("wood");
  TALUS_TRY(wood);
  const double voxel_size = simulation.world().voxel_size();
  const double edge = std::max(1.0, std::round(crate_edge / voxel_size)) * voxel_size;
  // Never steeply up or down, where it would land on whoever threw it.
  const DVec2 level(ray.direction.x, ray.direction.z);
  const DVec2 ahead = glm::length(level) > 1e-6 ? glm::normalize(level) : DVec2(0, -1);
  const DVec3 way = glm::normalize(DVec3(ahead.x, std::clamp(ray.direction.y, -0.2, 0.5), ahead.y));
  const double nearest = (player_width + edge) * 0.75;
  double distance = nearest + 1.5;
  if (const auto hit = simulation.raycast(ray.from, way, distance + edge)) distance = hit->distance - edge;
  if (distance < nearest) return fail("no room for a crate there");
  BodyOptions crate{.boxes = {{DVec3(0), DVec3(edge)}}, .voxel = *wood, .velocity = way * crate_toss_speed};
  crate.pose.rotation = glm::quat_cast(Mat3({ahead.y, 0, -ahead.x}, {0, 1, 0}, {ahead.x, 0, ahead.y}));
  crate.pose.position = ray.from + way * distance - crate.pose.basis() * DVec3(edge / 2);
  return simulation.add_body(crate).transform([](VolumeId id) { return Message().add("id", id); });
}

// The first clear way that a rope can lie from a point of a surface: hanging, else along the surface and across the
// line of sight, else straight out.
DVec3 way_for_rope(const Simulation& simulation, const RayHit& hit, const DVec3& from, const DVec3& sight,
                   double length) {
  const DVec3 normal = hit.normal;
  const DVec3 crossing = glm::cross(sight, normal);
  const DVec3 across =
      glm::normalize(glm::length(crossing) > 1e-3 ? crossing : glm::cross(normal, DVec3(0.6, 0.48, 0.64)));
  for (const DVec3& way : {DVec3(0, -1, 0), across, -across}) {
    if (glm::dot(way, normal) > -0.01 && !simulation.raycast(from, way, length)) return way;
  }
  return normal;
}

// Tied to what is in the line of sight, or loose in the air if nothing is near.
Result<Message> hang_rope(Simulation& simulation, Fields& fields) {
  constexpr double tying_range = 20;  // Metres.
  constexpr int segments = 8;
  const Ray ray = read_ray(fields);
  TALUS_TRY(fields.check());
  const Result<Voxel> voxel = simulation.world().palette().plain("rope");
  TALUS_TRY(voxel);
  const double length = segments * std::max(0.4, simulation.world().voxel_size());
  const auto hit = simulation.raycast(ray.from, ray.direction, tying_range);
  const double clearance = std::max(0.11, 0.55 * simulation.world().voxel_size());  // A little over half its width.
  const DVec3 from = hit ? hit->at + DVec3(hit->normal) * clearance : ray.from + ray.direction * 2.0;
  const DVec3 way = hit ? way_for_rope(simulation, *hit, from, ray.direction, length) : ray.direction;
  const auto rope = simulation.physics().add_rope({from, from + way * length, *voxel, segments});
  TALUS_TRY(rope);
  if (hit) TALUS_TRY(simulation.physics().add_joint({JointKind::ball, {hit->volume, rope->front()}, {from, from}}));
  return Message().add("bodies", *rope);
}

}  // namespace

void add_tool_commands(Host& host) {
  const auto scoop = [&host](Fields& fields) {
    const auto carve = [&](const Sphere& ball) { return host.simulation().carve(ball); };
    return aimed_ball(host.simulation(), fields).and_then(carve).transform(describe);
  };
  const auto bomb = [&host](Fields& fields) -> Result<Message> {
    const Result<Sphere> ball = aimed_ball(host.simulation(), fields);
    TALUS_TRY(ball);
    return host.simulation().blast({ball->centre, ball->radius}).transform(describe);
  };
  CommandRegistry& commands = host.commands();
  add_hand_commands(host);
  add_drop_command(host);
  commands.add(
      {"hang_rope", {"from", "direction"}, [&host](Fields& fields) { return hang_rope(host.simulation(), fields); }});
  commands.add({"pour", {"from", "direction", "radius", "material"}, [&host](Fields& fields) {
                  return pour(host.simulation(), fields);
                }});
  commands.add({"ember", {"from", "direction", "radius"}, [&host](Fields& fields) {
                  return drop_ember(host.simulation(), fields);
                }});
  commands.add({"scoop", {"from", "direction", "radius"}, scoop});
  commands.add({"bomb", {"from", "direction", "radius"}, bomb});
  commands.add(
      {"build", {"from", "direction", "material", "size"}, [&host](Fields& fields) { return build(host, fields); }});
  commands.add(
      {"crate", {"from", "direction"}, [&host](Fields& fields) { return toss_crate(host.simulation(), fields); }});
}

}  // namespace talus
