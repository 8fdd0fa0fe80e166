#include "physics/destruction/shatter.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "physics/vectors.hpp"
#include "talus/world/detail/region.hpp"

namespace talus {
namespace {

constexpr double shards_per_radius = 2.2;
constexpr double least_shard = 0.45;  // Metres.
constexpr double least_shard_voxels = 3;
constexpr int lattice_reach = 5;  // Sites from the middle, on each axis; it holds every voxel that is looked at.

// Voronoi cells about the sites of a jittered lattice. Lengths are lattice steps, from the point of impact.
class Shards {
 public:
  static constexpr int side = 2 * lattice_reach + 1;

  explicit Shards(Random& random) {
    const Vec3 shift = scatter(random) * 0.1F;
    for_each_cell(IBox{IVec3(0), IVec3(side)}.moved(IVec3(-lattice_reach)),
                  [&](const IVec3& point) { sites_.push_back(Vec3(point) + shift + scatter(random) * 0.38F); });
  }

  const Vec3& site(int shard) const { return sites_[shard]; }

  int shard_at(const Vec3& point) const {
    const IVec3 first = glm::clamp(IVec3(glm::floor(point)) + lattice_reach, 0, side - 2);
    float least = std::numeric_limits<float>::infinity();
    int nearest = 0;
    for_each_cell({first, first + 2}, [&](const IVec3& corner) {
      const int shard = (corner.y * side + corner.z) * side + corner.x;
      if (const float distance = glm::dot(sites_[shard] - point, sites_[shard] - point); distance < least) {
        least = distance;
        nearest = shard;
      }
    });
    return nearest;
  }

 private:
  std::vector<Vec3> sites_;
};

struct Shard {
  std::int64_t voxels = 0;
  ChunkMap chunks;
};

}  // namespace

void shatter(Demolition& demolition, const Body& body, const IVec3& cell, double radius, double max_strength) {
  const World& world = demolition.dynamics().world;
  const double size = world.voxel_size();
  radius = std::min(radius, 1.4 * body.frame.radius);
  const double step = std::max({radius / shards_per_radius, least_shard, least_shard_voxels * size});
  const Shards lattice(demolition.random());

  std::map<int, Shard> shards;
  std::int64_t cracked = 0;
  Region(Sphere{(DVec3(cell) + 0.5) * size, radius + step}, size)
      .for_each_chunk(body.volume->bounds, [&](const IVec3& position, const Mask& held) {
        const ChunkRef chunk = world.chunk(body.id, position);
        Mask brittle = voxels_of_materials(*chunk, world.palette(),
                                           [&](const Material& material) { return material.strength <= max_strength; });
        std::map<int, Mask> masks;
        (brittle &= held).for_each([&](const IVec3& local) {
          const int shard =
              lattice.shard_at(Vec3(chunk_origin(position) + local - cell) * static_cast<float>(size / step));
          if (glm::length(lattice.site(shard)) * step <= radius) masks[shard].set(local);
        });
        for (const auto& [shard, mask] : masks) {
          shards[shard].chunks.set(position, chunk->cropped(mask));
          shards[shard].voxels += mask.count();
          cracked += mask.count();
        }
      });
  if (shards.empty()) return;

  // The id stays with the largest piece, so a shard that is larger than the uncracked rest stays too.
  const auto largest = std::ranges::max_element(shards, {}, [](const auto& entry) { return entry.second.voxels; });
  if (largest->second.voxels > body.shape.mass().voxels - cracked) shards.erase(largest);
  for (const auto& [index, shard] : shards) demolition.break_off(body.id, shard.chunks);
}

}  // namespace talus
