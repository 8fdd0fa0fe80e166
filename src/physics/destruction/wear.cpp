#include "physics/destruction/wear.hpp"

#include <algorithm>

namespace talus {
namespace {

constexpr std::uint64_t ticks_per_healed_step = 75;  // 0.05 of a voxel's soundness a second.

// Changes the condition of the `voxels` that are `voxel`.
void recondition(World& world, VolumeId volume, const IVec3& position, const Mask& voxels, Voxel voxel, int wear) {
  Condition condition = world.palette()[voxel].condition;
  condition.wear = static_cast<std::uint8_t>(wear);
  world.write(volume, position, voxels, world.in_condition(voxel, condition));
}

}  // namespace

void wear_down(Demolition& demolition, VolumeId volume, const IVec3& position, Mask& voxels,
               const std::function<double(const Material&)>& amount) {
  World& world = demolition.dynamics().world;
  const ChunkRef chunk = world.chunk(volume, position);
  for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
    Mask worn = chunk->mask_of_entry(entry);
    worn &= voxels;
    if (!worn.any()) continue;
    const Voxel voxel = chunk->entries()[entry];
    // Wear comes in whole steps. Rounding by chance keeps the sum of many faint blows right.
    const double steps =
        std::min(amount(world.palette().material(voxel)), 1.0) * Condition::full_wear + demolition.random().unit();
    const int wear = world.palette()[voxel].condition.wear + static_cast<int>(steps);
    if (wear >= Condition::full_wear) continue;
    voxels.remove(worn);
    recondition(world, volume, position, worn, voxel, wear);
  }
}

void heal(Dynamics& dynamics) {
  World& world = dynamics.world;
  if (dynamics.tick % ticks_per_healed_step != 0) return;
  dynamics.bodies.sort_awake();
  for (const Body* body : dynamics.bodies.awake()) {
    const std::shared_ptr<const ChunkMap> chunks = body->volume->chunks;
    chunks->for_each([&](const IVec3& position, const ChunkRef& chunk) {
      for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
        const Voxel voxel = chunk->entries()[entry];
        const int wear = world.palette()[voxel].condition.wear;
        if (wear > 0) recondition(world, body->id, position, chunk->mask_of_entry(entry), voxel, wear - 1);
      }
    });
  }
}

}  // namespace talus
