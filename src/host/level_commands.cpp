#include <algorithm>
#include <cmath>

#include "host/built_in.hpp"
#include "talus/core/jobs.hpp"
#include "talus/gen/detail/scenery.hpp"
#include "talus/sim/simulation.hpp"

namespace talus {
namespace {

constexpr double max_query_radius = 50'000;  // Metres.
constexpr double max_scan_steps = 500;       // In a radius.
constexpr double ribbon_tile = 1024;         // Metres. Threads share an area out in these.

Result<Message> sample_level(Host& host, Fields& fields) {
  const std::vector<DVec3> points = fields.positions("points");
  const std::string device = fields.text("device", "cpu");
  TALUS_TRY(fields.check());
  if (device != "cpu" && device != "gpu") return fail(R"("device" must be "cpu" or "gpu", not "{}")", device);
  if (device == "gpu" && !host.gpu_sampler()) return fail("this program has no renderer to sample with");
  const double voxel_size = host.simulation().world().voxel_size();
  const Result<std::vector<LevelSample>> samples =
      device == "gpu" ? host.gpu_sampler()(host.level(), points, voxel_size) : host.level()->sample(points, voxel_size);
  TALUS_TRY(samples);
  std::vector<float> distances;
  std::vector<int> materials;
  for (const auto& [distance, material] : *samples) {
    distances.push_back(distance);
    materials.push_back(material);
  }
  return Message().add("distances", distances).add("materials", materials);
}

Result<Message> list_markers(Host& host, Fields& fields) {
  const DVec3 centre = fields.position("at", host.camera().position);
  const double radius = fields.number("radius", 0, max_query_radius);
  const std::string kind = fields.text("kind", "");
  TALUS_TRY(fields.check());
  std::vector<Message> list;
  for (const gen::Marker& marker : host.level()->markers(centre, radius)) {
    if (kind.empty() || marker.kind == kind) list.push_back(Message().add("kind", marker.kind).add("at", marker.at));
  }
  return Message().add("markers", list);
}

Result<Message> list_ribbons(Host& host, Fields& fields) {
  const DVec3 centre = fields.position("at", host.camera().position);
  const double radius = fields.number("radius", 0, max_query_radius);
  TALUS_TRY(fields.check());
  const auto distance = [&](const gen::Ribbon& ribbon) {
    const gen::Ribbon::Crossing crossing = ribbon.crossing({centre.x, centre.z});
    return crossing.outside + crossing.half_width;
  };
  // A piece belongs to the tile that holds its start, which for one that reaches the circle is a little beyond it.
  constexpr double longest_piece = 64;
  const int side = static_cast<int>(std::ceil(2 * (radius + longest_piece) / ribbon_tile));
  const double edge = 2 * (radius + longest_piece) / side;
  std::vector<std::vector<gen::Ribbon>> tiles(static_cast<std::size_t>(side) * side);
  const std::shared_ptr<const Level> level = host.level();
  const auto gather = [&](std::size_t tile) {
    const auto corner = [&](int more) {
      return centre + (DVec3(IVec3(tile % side, 0, tile / side) + more) - side / 2.0) * edge;
    };
    const DBox box{{corner(0).x, -world_limit, corner(0).z}, {corner(1).x, world_limit, corner(1).z}};
    if (glm::distance(centre, glm::clamp(centre, box.min, box.max)) > radius + longest_piece) return;
    tiles[tile] = level->ribbons(box, 0);
    std::erase_if(tiles[tile],
                  [&](const gen::Ribbon& ribbon) { return !box.contains(ribbon.from) || distance(ribbon) > radius; });
  };
  host.jobs().parallel_for(tiles.size(), 1, [&](std::size_t begin, std::size_t end) {
    for (std::size_t tile = begin; tile < end; ++tile) gather(tile);
  });
  std::vector<gen::Ribbon> ribbons;
  for (const std::vector<gen::Ribbon>& tile : tiles) ribbons.append_range(tile);
  std::ranges::stable_sort(ribbons, {}, distance);
  std::vector<Message> list;
  list.reserve(ribbons.size());
  for (const gen::Ribbon& ribbon : ribbons) {
    list.push_back(Message()
                       .add("kind", ribbon.river ? "river" : "road")
                       .add("from", ribbon.from)
                       .add("to", ribbon.to)
                       .add("half_width", Vec2(ribbon.from_half_width, ribbon.to_half_width))
                       .add("material", int{ribbon.material}));
  }
  return Message().add("ribbons", list);
}

Result<Message> scan_scenery(Host& host, Fields& fields) {
  const DVec3 centre = fields.position("at", host.camera().position);
  const double radius = fields.number("radius", 0, max_query_radius);
  const double step =
      fields.number("step", std::max(0.1, radius / max_scan_steps), max_query_radius, std::max(1.0, radius / 64));
  TALUS_TRY(fields.check());
  std::vector<Message> list;
  for (const auto& [at, look, relief, slope, score] : gen::scenic_spots(*host.level(), centre, radius, step))
    list.push_back(
        Message().add("at", at).add("look", look).add("relief", relief).add("slope", slope).add("score", score));
  return Message().add("spots", list);
}

}  // namespace

void add_level_commands(Host& host) {
  const auto add = [&](const char* name, std::vector<std::string> fields, Result<Message> (*run)(Host&, Fields&)) {
    host.commands().add({name, std::move(fields), std::bind_front(run, std::ref(host)), CommandKind::query});
  };
  add("sample", {"points", "device"}, sample_level);
  add("markers", {"at", "radius", "kind"}, list_markers);
  add("ribbons", {"at", "radius"}, list_ribbons);
  add("scan", {"at", "radius", "step"}, scan_scenery);
}

}  // namespace talus
