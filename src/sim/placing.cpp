#include <algorithm>

#include "talus/sim/simulation.hpp"
#include "talus/world/detail/checks.hpp"
#include "talus/world/model.hpp"

namespace talus {
namespace {

// What a part will become.
struct PartPlan {
  std::vector<ChunkPlacements> terrain;
  std::vector<ChunkMap> bodies;
};

// Takes the pieces that stand on the layer `floor` out of `pieces`, and returns their voxels.
std::map<IVec3, Mask, CellOrder> take_standing(std::vector<ChunkMap>& pieces, int floor) {
  std::map<IVec3, Mask, CellOrder> standing;
  std::erase_if(pieces, [&](const ChunkMap& piece) {
    bool stands = false;
    piece.for_each([&](const IVec3& position, const ChunkRef& chunk) {
      stands |= chunk_origin(position).y + chunk->filled().bounds().min.y == floor;
    });
    if (stands)
      piece.for_each([&](const IVec3& position, const ChunkRef& chunk) { standing[position] |= chunk->filled(); });
    return stands;
  });
  return standing;
}

Result<PartPlan> plan_part(const VoxelModel::Part& part, const std::vector<Voxel>& voxels, const IVec3& shift,
                           const PlaceOptions& options, int floor) {
  auto chunks = place_in_chunks(part.cells, voxels, shift);
  TALUS_TRY(chunks);
  const bool all_loose = options.dynamic || !part.name.empty();
  if (!all_loose && !options.drop_loose) return PartPlan{std::move(*chunks)};

  // A body holds only what is solid, so fluids still go into the terrain.
  std::vector<Voxel> solids = voxels;
  std::ranges::replace_if(solids, std::not_fn(is_solid), air);
  auto bodies = place_in_chunks(part.cells, solids, shift).transform(chunks_from).and_then(split_into_bodies);
  TALUS_TRY(bodies);
  const auto standing = all_loose ? std::map<IVec3, Mask, CellOrder>() : take_standing(*bodies, floor);
  for (auto& [position, placements] : *chunks) {
    const Mask& kept = standing.contains(position) ? standing.at(position) : Mask::none();
    std::erase_if(placements, [&](const Placement& placement) {
      return is_solid(placement.voxel) &&
             (kept.rows[placement.index / chunk_edge] >> placement.index % chunk_edge & 1) == 0;
    });
  }
  return PartPlan{std::move(*chunks), std::move(*bodies)};
}

}  // namespace

Result<PlacedModel> Simulation::place(const VoxelModel& model, const PlaceOptions& options) {
  constexpr std::size_t max_placed_bodies = 20'000;
  TALUS_TRY(check_inside(world_, options.at));
  if (options.material == "air") return fail("a model cannot be made of air");
  if (!options.material.empty()) TALUS_TRY(world_.palette().materials().find(options.material));
  const IVec3 corner(glm::floor(options.at / world_.voxel_size() + 0.5));
  PlacedModel placed{static_cast<std::int64_t>(model.voxel_count()),
                     {},
                     in_metres({corner, corner + model.bounds.size()}, world_.voxel_size())};
  if (const Result<> fits = check_inside(world_, placed.bounds.max); !fits)
    return fail("the model does not fit: {}", fits.error().message);

  Palette palette = world_.palette();
  const auto voxels = add_swatches(model, options.material, palette);
  TALUS_TRY(voxels);
  std::vector<PartPlan> plans;
  std::size_t body_count = 0;
  for (const VoxelModel::Part& part : model.parts) {
    auto plan = plan_part(part, *voxels, corner - model.bounds.min, options, corner.y);
    TALUS_TRY(plan);
    body_count += plan->bodies.size();
    if (body_count > max_placed_bodies) return fail("it would be more than the limit of {} bodies", max_placed_bodies);
    plans.push_back(std::move(*plan));
  }

  world_.extend_palette(std::move(palette));
  for (const PartPlan& plan : plans) {
    for (const auto& [chunk, placements] : plan.terrain) world_.write(terrain_id, chunk, placements);
    std::vector<VolumeId>& ids = placed.bodies.emplace_back();
    for (const ChunkMap& body : plan.bodies) ids.push_back(physics_.add_piece(body));
  }
  publish_changes();
  return placed;
}

}  // namespace talus
