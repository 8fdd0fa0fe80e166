#include "talus/world/queries.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "talus/world/detail/region.hpp"

namespace talus {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
constexpr double tie = 1e-7;  // Voxels: planes that are crossed this close together are crossed at once.

// A ray through one grid, in voxels. It strides over whole boxes, and finds each crossing from the origin, so that
// errors do not add up.
class GridRay {
 public:
  GridRay(const DVec3& origin, const DVec3& direction) : origin_(origin), direction_(direction) {
    // 0.3 / 0.1 is a little under 3, yet the caller means the grid plane.
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(origin_[axis] - std::round(origin_[axis])) < 1e-6) origin_[axis] = std::round(origin_[axis]);
    }
  }

  // Moves to where the ray is first in `box`, if it ever is.
  bool enter(const IBox& box) {
    if (box.empty()) return false;
    cell_ = previous_ = IVec3(glm::floor(glm::clamp(origin_, DVec3(box.min - 1), DVec3(box.max))));
    if (box.contains(cell_)) return true;
    int entry_axis = 0;
    distance_ = -never;
    for (int axis = 0; axis < 3; ++axis) {
      if (direction_[axis] == 0) continue;
      const double entry = crossing(axis, direction_[axis] > 0 ? box.min[axis] : box.max[axis]);
      if (entry > distance_) {
        distance_ = entry;
        entry_axis = axis;
      }
    }
    if (distance_ < 0 || distance_ > 1e10) return false;
    land(box, entry_axis, direction_[entry_axis] > 0 ? box.min[entry_axis] : box.max[entry_axis] - 1);
    return box.contains(cell_);
  }

  // Moves to the first cell beyond `box`, which holds the current one.
  void leave(const IBox& box) {
    int exit_axis = 0;
    distance_ = never;
    for (int axis = 0; axis < 3; ++axis) {
      if (direction_[axis] == 0) continue;
      const double exit = crossing(axis, direction_[axis] > 0 ? box.max[axis] : box.min[axis]);
      if (exit < distance_) {
        distance_ = exit;
        exit_axis = axis;
      }
    }
    const IVec3 from = cell_;
    land(box, exit_axis, direction_[exit_axis] > 0 ? box.max[exit_axis] : box.min[exit_axis] - 1);
    for (int axis = 0; axis < 3; ++axis) {
      if ((cell_[axis] - from[axis]) * direction_[axis] < 0) cell_[axis] = previous_[axis] = from[axis];
    }
  }

  const IVec3& cell() const { return cell_; }
  double distance() const { return distance_; }
  // Towards the cell before this one: several axes at an edge or corner, none at the ray's start.
  IVec3 came_from() const { return previous_ - cell_; }

 private:
  double crossing(int axis, int plane) const { return (plane - origin_[axis]) / direction_[axis]; }

  void land(const IBox& near, int crossed_axis, int coordinate) {
    const DVec3 point = glm::clamp(origin_ + direction_ * distance_, DVec3(near.min) - 0.5, DVec3(near.max) + 0.5);
    const DVec3 forward = glm::sign(direction_);
    cell_ = IVec3(glm::floor(point + forward * tie));
    previous_ = IVec3(glm::floor(point - forward * tie));
    cell_[crossed_axis] = coordinate;
    previous_[crossed_axis] = coordinate - static_cast<int>(forward[crossed_axis]);
  }

  DVec3 origin_;
  DVec3 direction_;
  IVec3 cell_{0};
  IVec3 previous_{0};
  double distance_ = 0;
};

// At an edge the ray crosses two faces at once; the one that is open to the air is the surface.
IVec3 face_hit(const World& world, VolumeId volume, const GridRay& ray) {
  IVec3 face(0);
  for (const int axis : {1, 0, 2}) {
    if (ray.came_from()[axis] == 0) continue;
    face = IVec3(0);
    face[axis] = ray.came_from()[axis];
    const IVec3 front = ray.cell() + face;
    if (!world.chunk(volume, chunk_of(front))->solid().test(within_chunk(front))) break;
  }
  return face;
}

std::optional<RayHit> cast_into(const World& world, VolumeId volume, const Pose& pose, const IBox& bounds,
                                const DVec3& from, const DVec3& direction, double range) {
  const DMat3 basis = pose.basis();
  const double size = world.voxel_size();
  const double reach = range / size + tie;
  GridRay ray(((from - pose.position) * basis) / size, direction * basis);
  if (!ray.enter(bounds)) return std::nullopt;
  while (ray.distance() <= reach && bounds.contains(ray.cell())) {
    const IBox voxels = voxels_of(chunk_of(ray.cell()));
    const ChunkRef chunk = world.chunk(volume, chunk_of(ray.cell()));
    if (&chunk->solid() == &Mask::none()) ray.leave(voxels);
    for (; voxels.contains(ray.cell()) && ray.distance() <= reach; ray.leave({ray.cell(), ray.cell() + 1})) {
      if (!chunk->solid().test(within_chunk(ray.cell()))) continue;
      const IVec3 face = face_hit(world, volume, ray);
      const double distance = std::max(0.0, ray.distance() * size);
      return RayHit{.at = from + direction * distance,
                    .normal = Vec3(face == IVec3(0) ? -direction : basis * DVec3(face)),
                    .distance = distance,
                    .volume = volume,
                    .cell = ray.cell(),
                    .face = face,
                    .voxel = chunk->at(within_chunk(ray.cell()))};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<RayHit> raycast(const World& world, const DVec3& from, const DVec3& direction, double range) {
  if (!std::isnormal(glm::length(direction)) || !std::isfinite(glm::length(from)) || !(range >= 0)) return {};
  std::optional<RayHit> nearest = cast_into(world, terrain_id, {}, world.occupied_bounds(), from, direction, range);
  for (const auto& [id, volume] : world.volumes()) {
    const auto hit =
        cast_into(world, id, volume.pose, volume.bounds, from, direction, nearest ? nearest->distance : range);
    if (hit && (!nearest || hit->distance < nearest->distance)) nearest = hit;
  }
  return nearest;
}

bool overlaps(const World& world, const Volume& volume, const Shape& shape) {
  const bool terrain = volume.id == terrain_id;
  const Region region(shape, world.voxel_size(), terrain ? Pose() : volume.pose);
  const IBox voxels = region.bounds().intersection(terrain ? world.occupied_bounds() : volume.bounds);
  const IBox chunks = chunks_of(voxels);
  bool found = false;
  // By layers from the bottom, where the ground is, so that a vast shape is rarely visited in full.
  for (int y = chunks.min.y; y < chunks.max.y && !found; ++y) {
    IBox layer = voxels;
    layer.min.y = y * chunk_edge;
    layer.max.y = layer.min.y + chunk_edge;
    region.for_each_chunk(layer, [&](const IVec3& position, const Mask& held) {
      found = found || (Mask(held) &= world.chunk(volume.id, position)->solid()).any();
    });
  }
  return found;
}

std::vector<VolumeId> overlap(const World& world, const Shape& shape) {
  std::vector<VolumeId> ids;
  if (overlaps(world, Volume(), shape)) ids.push_back(terrain_id);
  for (const auto& [id, volume] : world.volumes()) {
    if (overlaps(world, volume, shape)) ids.push_back(id);
  }
  return ids;
}

namespace {

// The terrain voxels of a shape by material, each counted as `weight(voxel)`.
template <class Weight>
std::vector<std::int64_t> weigh_materials(const World& world, const Shape& shape, const Weight& weight) {
  std::vector<std::int64_t> counts(world.palette().materials().all().size());
  Region(shape, world.voxel_size())
      .for_each_chunk(world.occupied_bounds(), [&](const IVec3& position, const Mask& where) {
        const ChunkRef chunk = world.chunk(terrain_id, position);
        for (std::size_t entry = 0; entry < chunk->entries().size(); ++entry) {
          const Voxel voxel = chunk->entries()[entry];
          if (const std::int64_t each = weight(voxel); each != 0)
            counts[world.palette()[voxel].material] += each * (chunk->mask_of_entry(entry) &= where).count();
        }
      });
  return counts;
}

}  // namespace

std::vector<std::int64_t> count_materials(const World& world, const Shape& shape) {
  return weigh_materials(world, shape, [](Voxel) { return 1; });
}

std::vector<std::int64_t> count_fluid_levels(const World& world, const Shape& shape) {
  const Palette& palette = world.palette();
  return weigh_materials(
      world, shape, [&](Voxel voxel) { return palette.material(voxel).fluid ? palette[voxel].condition.fill() : 0; });
}

}  // namespace talus
