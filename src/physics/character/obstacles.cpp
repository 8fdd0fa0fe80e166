#include "physics/character/obstacles.hpp"

namespace talus {
namespace {

void add_boxes(const Collider& collider, VolumeId volume, const Pose& pose, double voxel_size, const DBox& bounds,
               std::vector<Obstacle>& obstacles) {
  const DMat3 basis = pose.basis();
  const DBox local = transformed(bounds.moved(-pose.position), glm::transpose(basis), DVec3(0));
  const Box wanted{Vec3(local.centre() / voxel_size), Vec3(local.size() / (2 * voxel_size))};
  collider.search(
      [&](const Box& box) { return max_component(glm::abs(box.centre - wanted.centre) - box.half - wanted.half) <= 0; },
      [&](const Box& box) {
        obstacles.push_back(
            {volume, basis * (DVec3(box.centre) * voxel_size) + pose.position, DVec3(box.half) * voxel_size, basis});
      });
}

void add_patch(const TerrainPatch& patch, double voxel_size, const DBox& bounds, std::vector<Obstacle>& obstacles) {
  add_boxes(patch.collider, terrain_id, {DVec3(chunk_origin(patch.origin)) * voxel_size}, voxel_size, bounds,
            obstacles);
}

void add_bodies_and_limits(const World& world, const BodySet& bodies, const DBox& bounds,
                           std::vector<Obstacle>& obstacles) {
  for (const Body* body : bodies.near(bounds)) {
    if ((body->traits.collides_with & terrain_layer) == 0) continue;
    add_boxes(body->shape.collider(), body->id, body->volume->pose, world.voxel_size(), bounds, obstacles);
  }
  if (world.bounded()) add_walls(in_metres(world.limits(), world.voxel_size()), bounds, false, obstacles);
}

}  // namespace

void add_walls(const DBox& room, const DBox& bounds, bool with_ceiling, std::vector<Obstacle>& obstacles) {
  const DBox around = bounds.grown(player_height);
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    DBox wall = around;
    if (side % 2 == 0) {
      wall.max[axis] = room.min[axis];
    } else {
      wall.min[axis] = room.max[axis];
    }
    if ((side != 3 || with_ceiling) && wall.overlaps(bounds))
      obstacles.push_back({.centre = wall.centre(), .half = wall.size() / 2.0});
  }
}

std::vector<Obstacle> find_obstacles(const World& world, const BodySet& bodies, TerrainColliders& terrain,
                                     TerrainPatch& patch, const DBox& bounds) {
  const double voxel_size = world.voxel_size();
  patch.chunks.clear();
  for_each_cell(chunks_of(voxels_touching(bounds, voxel_size)),
                [&](const IVec3& chunk) { patch.chunks.push_back(chunk); });
  terrain.update(patch);

  std::vector<Obstacle> obstacles;
  add_patch(patch, voxel_size, bounds, obstacles);
  add_bodies_and_limits(world, bodies, bounds, obstacles);
  return obstacles;
}

void ObstacleFinder::refresh() {
  std::erase_if(chunks_, [](const auto& entry) { return !entry.second.fresh; });
  for (auto& [position, kept] : chunks_) kept.fresh = false;
}

void ObstacleFinder::add(const DBox& bounds, std::vector<Obstacle>& obstacles) {
  for_each_cell(chunks_of(voxels_touching(bounds, world_.voxel_size())), [&](const IVec3& position) {
    auto& [patch, fresh] = chunks_[position];
    if (!std::exchange(fresh, true)) {
      patch.chunks = {position};
      terrain_.update(patch);
    }
    if (patch.digest != 0) add_patch(patch, world_.voxel_size(), bounds, obstacles);
  });
  add_bodies_and_limits(world_, bodies_, bounds, obstacles);
}

}  // namespace talus
