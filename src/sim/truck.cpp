#include <algorithm>
#include <cmath>

#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"
#include "talus/world/model.hpp"

namespace talus {
namespace {

enum class Trim : std::uint8_t { paint, cream, frame, chrome, bed, window, lamp, tail_lamp, nothing };

// Cells from the left half of a truck, which is mirrored. Later blocks replace earlier ones.
struct TruckBlock {
  IBox cells;
  Trim trim;
};

// x is from the middle outwards, y up from the underside and z forwards from the tail. Lengths are cells.
struct TruckPlan {
  double cell;  // The metres that it was drawn for.
  std::span<const TruckBlock> blocks;
  DVec3 rear_mount;
  double wheelbase;
  int bolt_height;
  float radius;
  float travel;
  DVec3 seat;
};

using enum Trim;

constexpr std::array<TruckBlock, 27> fine_truck{{
    {{{0, 0, 1}, {10, 8, 45}}, paint},
    {{{0, 1, 2}, {9, 7, 44}}, nothing},
    {{{0, 0, 1}, {9, 1, 45}}, frame},
    // The bed.
    {{{0, 5, 2}, {9, 8, 19}}, nothing},
    {{{0, 4, 2}, {9, 5, 19}}, bed},
    {{{9, 8, 1}, {10, 9, 19}}, bed},
    // The cab, and its windows.
    {{{0, 1, 19}, {10, 8, 20}}, paint},
    {{{0, 8, 19}, {9, 15, 32}}, cream},
    {{{0, 7, 20}, {8, 14, 31}}, nothing},
    {{{0, 15, 20}, {8, 16, 31}}, cream},
    {{{0, 9, 31}, {8, 14, 32}}, window},
    {{{8, 9, 22}, {9, 14, 30}}, window},
    {{{0, 10, 19}, {6, 13, 20}}, window},
    {{{9, 6, 20}, {10, 7, 44}}, cream},
    {{{0, 8, 32}, {7, 9, 44}}, paint},
    {{{9, 9, 30}, {11, 11, 31}}, chrome},
    // Wings over the wheels, and the arches in them.
    {{{5, 0, 3}, {11, 5, 17}}, frame},
    {{{6, 0, 4}, {11, 4, 16}}, nothing},
    {{{5, 0, 30}, {11, 5, 44}}, frame},
    {{{6, 0, 31}, {11, 4, 43}}, nothing},
    {{{10, 0, 17}, {11, 1, 30}}, frame},
    // The two ends.
    {{{0, 0, 45}, {11, 2, 47}}, chrome},
    {{{0, 3, 44}, {5, 7, 45}}, frame},
    {{{0, 4, 45}, {5, 5, 46}}, chrome},
    {{{6, 4, 45}, {9, 7, 46}}, lamp},
    {{{0, 0, 0}, {10, 1, 1}}, chrome},
    {{{8, 5, 0}, {10, 7, 1}}, tail_lamp},
}};

constexpr std::array<TruckBlock, 8> coarse_truck{{
    {{{0, 0, 0}, {1, 1, 9}}, frame},
    {{{0, 1, 0}, {2, 2, 9}}, paint},
    {{{0, 1, 1}, {1, 2, 4}}, bed},
    {{{0, 2, 4}, {2, 3, 5}}, cream},
    {{{0, 2, 5}, {2, 3, 6}}, window},
    {{{0, 3, 4}, {2, 4, 6}}, cream},
    {{{0, 0, 3}, {2, 1, 6}}, frame},
    {{{1, 1, 8}, {2, 2, 9}}, lamp},
}};

constexpr TruckPlan fine_plan{0.1, fine_truck, {9, 0.1, 10}, 27, 4, 4.9F, 4, {4, 1, 25}};
constexpr TruckPlan coarse_plan{0.5, coarse_truck, {1.7, 0.1, 1.5}, 6, 1, 1, 1, {0.8, 1, 4.5}};

std::vector<Swatch> truck_swatches() {
  const auto metal = [](const Vec3& color, float roughness) {
    return Swatch{"metal", {.color = color, .jitter = 0.02F, .roughness = roughness}};
  };
  const auto light = [](const Vec3& color) { return Swatch{"glass", {.color = color, .emission = 1.5F * color}}; };
  return {metal({0.55, 0.06, 0.035}, 0.4F),
          metal({0.78, 0.7, 0.52}, 0.5F),
          metal({0.03, 0.032, 0.036}, 0.8F),
          metal({0.55, 0.57, 0.6}, 0.3F),
          {"planks", {.color = {0.36, 0.2, 0.085}, .jitter = 0.1F, .pattern = Pattern::planks}},
          {"glass", {.color = {0.1, 0.2, 0.26}, .roughness = 0.1F}},
          light({1, 0.85, 0.55}),
          light({0.7, 0.03, 0.02})};
}

// `repeat` voxels make a cell.
VoxelModel truck_model(const TruckPlan& plan, int repeat, int half_width) {
  VoxelModel model{truck_swatches(), {{}}};
  std::vector<ModelCell>& cells = model.parts[0].cells;
  for (const auto& [block, trim] : plan.blocks) {
    for_each_cell({block.min * repeat, block.max * repeat}, [&](const IVec3& cell) {
      for (const int x : {half_width + cell.x, half_width - 1 - cell.x})
        cells.push_back(ModelCell::of({x, cell.y, cell.z}, std::to_underlying(trim)));
    });
  }
  sort_cells(cells);
  std::erase_if(cells, [](const ModelCell& cell) { return cell.swatch() == std::to_underlying(nothing); });
  for (const ModelCell& cell : cells) model.bounds = model.bounds.merged({cell.place(), cell.place() + 1});
  return model;
}

}  // namespace

Result<VehicleId> add_truck(Simulation& simulation, const DVec3& at, const DVec2& ahead) {
  TALUS_TRY(check_inside(simulation.world(), at));
  if (!std::isnormal(glm::length(ahead))) return fail("a truck must head some way along the ground");
  const double size = simulation.world().voxel_size();
  const TruckPlan& plan = size < 0.15 ? fine_plan : coarse_plan;
  const int repeat = std::max(static_cast<int>(std::lround(plan.cell / size)), 1);
  const double cell = repeat * size;
  int half_width = 0;
  for (const TruckBlock& block : plan.blocks) half_width = std::max(half_width, block.cells.max.x * repeat);
  const VoxelModel model = truck_model(plan, repeat, half_width);
  const Result<PlacedModel> placed = simulation.place(model, {.at = at, .dynamic = true});
  TALUS_TRY(placed);
  const VolumeId id = placed->bodies[0].at(0);

  // From the plan's origin to the frame that the body was given.
  const DVec3 origin = placed->bounds.min + DVec3(half_width * size, 0, 0) - simulation.world().pose_of(id).position;
  std::vector<Wheel> wheels;
  for (const float front : {1.0F, 0.0F}) {
    for (const double side : {1, -1}) {
      const DVec3 mount = (plan.rear_mount + DVec3(0, 0, front * plan.wheelbase)) * DVec3(side, 1, 1);
      const DVec3 bolt(mount.x - side * 0.1, plan.bolt_height + 0.1, mount.z + 0.1);
      wheels.push_back({origin + mount * cell, voxel_at(origin + bolt * cell, size),
                        plan.radius * static_cast<float>(cell), plan.travel * static_cast<float>(cell), front});
      wheels.back().drop = 0.67F * wheels.back().travel;
    }
  }
  const DVec3 footprint =
      origin +
      DVec3(0, plan.rear_mount.y - 0.67 * plan.travel - plan.radius, plan.rear_mount.z + plan.wheelbase / 2) * cell;
  const Pose stance{at, heading_along(ahead)};
  Physics& physics = simulation.physics();
  TALUS_ASSERT(physics.set_pose(id, stance.to_world(physics.body(id)->local_centre - footprint), stance.rotation));
  return simulation.vehicles().add(id, std::move(wheels), origin + plan.seat * cell);
}

}  // namespace talus
