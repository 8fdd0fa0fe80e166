#include "staging.hpp"

#include <glm/trigonometric.hpp>

#include "console.hpp"
#include "talus/sim/simulation.hpp"
#include "tool_commands.hpp"

namespace talus {
namespace {

// From the middle of the box, along `look`, at which all its corners are in the picture.
double distance_to_fit(const DBox& box, const DVec3& look, double aspect, double field_of_view) {
  constexpr double filled = 0.95;
  const double slope = std::tan(glm::radians(field_of_view) / 2) * filled;
  const DVec3 right = glm::normalize(glm::cross(look, DVec3(0, 1, 0)));
  const DVec3 up = glm::cross(right, look);
  double distance = 0;
  for_each_cell({IVec3(0), IVec3(2)}, [&](const IVec3& corner) {
    const DVec3 point = (DVec3(corner) - 0.5) * box.size();
    const double needed = std::max(std::abs(glm::dot(point, right)) / aspect, std::abs(glm::dot(point, up))) / slope;
    distance = std::max(distance, std::max(needed, 0.3) - glm::dot(point, look));
  });
  return distance;
}

Result<Message> drop_model(Host& host, Fields& fields) {
  const DVec3 from = fields.position("from");
  const DVec3 direction = fields.direction("direction");
  const std::string path = fields.text("file");
  TALUS_TRY(fields.check());
  const Result<ModelFile> file = read_model_aloud(path);
  TALUS_TRY(file);
  Simulation& simulation = host.simulation();
  const DVec3 size = DVec3(file->model.bounds.size()) * simulation.world().voxel_size();
  const std::optional<RayHit> hit = simulation.raycast(from, direction, tool_range / 2);
  DVec3 base = hit ? hit->at : from + direction * 8.0;
  if (const auto ground = hit ? std::nullopt : simulation.raycast(base, {0, -1, 0}, tool_range)) base = ground->at;

  // Away from the player, until there is a gap between them.
  const DVec2 level(direction.x, direction.z);
  const DVec2 away = glm::length(level) > 1e-3 ? glm::normalize(level) : DVec2(0, -1);
  const double clear =
      glm::length(DVec2(size.x, size.z)) / 2 + 2 - glm::length(DVec2(base.x - from.x, base.z - from.z));
  base += DVec3(away.x, 0, away.y) * std::max(clear, 0.0);
  return simulation.place(file->model, {base - DVec3(size.x, 0, size.z) / 2.0})
      .transform([](const PlacedModel& placed) {
        return Message().add("voxels", placed.voxels).add("bounds", placed.bounds);
      });
}

}  // namespace

Result<ModelFile> read_model_aloud(const std::string& path, ModelOptions options) {
  options.progress = progress_on_terminal();
  Result<ModelFile> file = read_model(path, options);
  if (file) print_warnings(file->warnings);
  return file;
}

DBox box_on_stage(const VoxelModel& model, double voxel_size) {
  const IVec3 size = model.bounds.size();
  return in_metres(IBox{IVec3(0), size}.moved({-size.x / 2, 0, -size.z / 2}), voxel_size);
}

Result<DBox> stage_model(Host& host, const PlayOptions& options) {
  const Result<ModelFile> file = read_model_aloud(options.world.level, {.teardown = options.teardown});
  TALUS_TRY(file);
  if (file->model.bounds.empty()) print_warning(options.world.level + " has no voxels");
  WorldOptions world = options.world;
  world.level = stage_level;
  if (!options.has_scale) world.voxel_size = file->model.cell_size;
  TALUS_TRY(host.open_world(world));
  const DBox box = box_on_stage(file->model, world.voxel_size);
  if (const auto placed = host.simulation().place(file->model, {box.min}); !placed)
    return fail("{}: {}", options.world.level, placed.error().message);
  TALUS_TRY(host.set_camera(framing(box)));
  return box;
}

Viewpoint framing(const DBox& box, double aspect, double turn, double field_of_view) {
  // What is flat is seen from higher up.
  const double tallness = box.size().y / std::max(max_component(box.size()), 1e-9);
  const double dip = glm::radians(glm::mix(36.0, 18.0, tallness));
  const double round = glm::radians(turn);
  const DVec3 look = -DVec3(std::sin(round) * std::cos(dip), std::sin(dip), std::cos(round) * std::cos(dip));
  return {box.centre() - look * distance_to_fit(box, look, aspect, field_of_view), look};
}

Viewpoint standing_before(const DBox& box) {
  const DVec3 look = glm::normalize(DVec3(-0.4, 0, -1));
  // It fills about half the view, and leaves room to watch it fall; but the tools must still reach it.
  const double radius = glm::length(box.size()) / 2;
  const double to_front = box.size().z / 2 / -look.z;
  const double roomy = std::max(distance_to_fit(box, look, 16.0 / 9, 36), radius + 3);
  const double distance = std::min(roomy, to_front + 0.7 * tool_range);
  DVec3 eye = box.centre() - look * distance;
  eye.y = player_eye_height;
  return {eye, glm::normalize(box.centre() - eye)};
}

void add_drop_command(Host& host) {
  host.commands().add(
      {"drop_model", {"from", "direction", "file"}, std::bind_front(drop_model, std::ref(host)), CommandKind::import});
}

}  // namespace talus
