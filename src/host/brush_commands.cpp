#include <algorithm>

#include "host/built_in.hpp"
#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"
#include "talus/world/detail/region.hpp"
#include "talus/world/model.hpp"

namespace talus {
namespace {

using Clipboard = std::shared_ptr<VoxelModel>;

Result<std::int64_t> recolor(Simulation& simulation, const Shape& shape, const Vec3& color) {
  const World& world = simulation.world();
  Result<VoxelModel> model = copy_model(world, shape);
  TALUS_TRY(model);
  if (model->bounds.empty()) return 0;
  for (Swatch& swatch : model->swatches) {
    const Material& material = world.palette().material(*world.palette().plain(swatch.material));
    // An empty cell leaves the world as it is, and a fluid's level must stay.
    if (material.fluid) swatch.material = "air";
    swatch.look.color = color;
    swatch.look.recipe = -1;
    swatch.look.up = 1;
  }
  const IVec3 corner =
      Region(shape, world.voxel_size()).bounds().intersection(world.occupied_bounds()).min + model->bounds.min;
  return simulation.place(*model, {DVec3(corner) * world.voxel_size()}).transform([](const PlacedModel& placed) {
    return placed.voxels;
  });
}

Result<Message> brush(Simulation& simulation, Fields& fields) {
  const World& world = simulation.world();
  const Shape shape = fields.shape();
  const std::string material = fields.text("material", "");
  const DVec3 color = fields.vector("color", 1, DVec3(0));
  TALUS_TRY(fields.check());
  TALUS_TRY(check_shape(world, shape));
  if (material.empty() && !fields.has("color")) return fail(R"(it needs a "material", a "color" or both)");
  if (min_component(color) < 0) return fail(R"("color" is linear RGB, from 0 to 1)");
  const DVec3 size = bounds_of(shape).size() / world.voxel_size() + 1.0;
  if (fields.has("color") && (size.x * size.y * size.z > max_model_voxels || max_component(size) > max_model_side))
    return fail("at most {} voxels can be coloured at once", max_model_voxels);
  Result<std::int64_t> changed = 0;
  if (!material.empty())
    changed = world.palette().plain(material).and_then([&](Voxel voxel) { return simulation.fill(shape, voxel); });
  if (changed && fields.has("color")) changed = recolor(simulation, shape, color);
  return changed.transform([](std::int64_t count) { return Message().add("changed", count); });
}

Result<Message> copy_shape(Host& host, const Clipboard& clipboard, Fields& fields) {
  const World& world = host.simulation().world();
  const Shape shape = fields.shape();
  TALUS_TRY(fields.check());
  TALUS_TRY(check_shape(world, shape));
  Result<VoxelModel> model = copy_model(world, shape);
  TALUS_TRY(model);
  if (model->bounds.empty()) return fail("there is nothing there to copy");
  *clipboard = std::move(*model);
  return Message()
      .add("voxels", clipboard->voxel_count())
      .add("size", DVec3(clipboard->bounds.size()) * world.voxel_size());
}

// A quarter turn that takes +x to +z.
void turn_model(VoxelModel& model) {
  const IVec3 size = model.bounds.size();
  for (ModelCell& cell : model.parts[0].cells) {
    const IVec3 place = cell.place() - model.bounds.min;
    cell = ModelCell::of({size.z - 1 - place.z, place.y, place.x}, cell.swatch());
  }
  sort_cells(model.parts[0].cells);
  model.bounds = {IVec3(0), {size.z, size.y, size.x}};
}

Result<Message> paste_copy(Host& host, const Clipboard& clipboard, Fields& fields) {
  const DVec3 at = fields.position("at");
  const std::int64_t turns = fields.integer("turns", -1000, 1000, 0) & 3;
  TALUS_TRY(fields.check());
  if (clipboard->parts.empty()) return fail("nothing has been copied");
  VoxelModel model = *clipboard;
  for (int turn = 0; turn < turns; ++turn) turn_model(model);
  return host.simulation().place(model, {at}).transform([](const PlacedModel& placed) {
    return Message().add("voxels", placed.voxels).add("bounds", placed.bounds);
  });
}

}  // namespace

void add_brush_commands(Host& host) {
  add_command(host, "brush", {"box", "sphere", "capsule", "material", "color"}, brush);
  const auto clipboard = std::make_shared<VoxelModel>();
  host.commands().add({"copy",
                       {"box", "sphere", "capsule"},
                       std::bind_front(copy_shape, std::ref(host), clipboard),
                       CommandKind::query});
  host.commands().add(
      {"paste", {"at", "turns"}, std::bind_front(paste_copy, std::ref(host), clipboard), CommandKind::import});
}

}  // namespace talus
