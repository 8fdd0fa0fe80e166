#include <algorithm>
#include <queue>
#include <tuple>

#include "talus/world/detail/checks.hpp"
#include "talus/world/queries.hpp"
#include "world/sweep.hpp"

namespace talus {
namespace {

constexpr double cast_tie = 1e-6;  // Voxels: those that are met this close together are met at once.

DBox as_box(const IBox& voxels) { return in_metres(voxels, 1); }

// The bounds of the voxels of `mask` in a box that is within its chunk.
IBox bounds_within(const Mask& mask, const IBox& voxels) {
  const IVec3 origin = chunk_origin(chunk_of(voxels.min));
  const IBox local = voxels.moved(-origin);
  IVec3 seen(0);  // A bit for each coordinate.
  for (int y = local.min.y; y < local.max.y; ++y) {
    for (int z = local.min.z; z < local.max.z; ++z) {
      const std::uint32_t row = mask.rows[row_index(y, z)] & row_bits(local.min.x, local.max.x);
      if (row != 0) seen |= IVec3(row, 1U << y, 1U << z);
    }
  }
  if (seen.x == 0) return {};
  IBox bounds;
  for (int axis = 0; axis < 3; ++axis) {
    bounds.min[axis] = std::countr_zero(static_cast<std::uint32_t>(seen[axis]));
    bounds.max[axis] = std::bit_width(static_cast<std::uint32_t>(seen[axis]));
  }
  return bounds.moved(origin);
}

// Finds the first voxel of one volume by halving boxes, always the one that the shape meets soonest.
class VolumeCast {
 public:
  struct Candidate {
    IBox voxels;
    Sweep::Contact contact;
    // Of voxels that are met at once, the nearest to the shape's centre is met on its face, not on a buried edge.
    double off_centre;
    const Chunk* chunk;  // Null until the box is cut down to the solid voxels of one chunk.

    bool operator<(const Candidate& other) const { return key() > other.key(); }
    auto key() const -> std::tuple<double, double, int, int, int> {
      return {contact.depth, off_centre, voxels.min.y, voxels.min.z, voxels.min.x};
    }
  };

  VolumeCast(const World& world, VolumeId volume, const Sweep& sweep, double range)
      : world_(world), volume_(volume), sweep_(sweep), range_(range) {}

  // The part of `voxels` that the shape's path may touch.
  IBox near_path(const IBox& voxels) const {
    const DBox near = sweep_.bounds(range_).intersection(as_box(voxels));
    return near.empty() ? IBox() : IBox{IVec3(glm::floor(near.min)), IVec3(glm::ceil(near.max))};
  }

  void add(IBox voxels, const Chunk* chunk = nullptr) {
    if (chunk != nullptr) voxels = bounds_within(chunk->solid(), voxels);
    if (voxels.empty()) return;
    const DBox box = as_box(voxels);
    const auto contact = sweep_.against(box, range_);
    if (!contact) return;
    // From a little earlier, which tells the voxels at an edge apart even when the shape is a point.
    const DVec3 centre = sweep_.centre_after(contact->depth - 0.01);
    pending_.push({voxels, *contact, glm::distance(centre, glm::clamp(centre, box.min, box.max)), chunk});
  }

  std::optional<Candidate> first_voxel() {
    std::optional<Candidate> first;
    while (!pending_.empty() && pending_.top().contact.depth <= range_) {
      const Candidate next = pending_.top();
      pending_.pop();
      if (first && next.off_centre >= first->off_centre) continue;
      if (next.chunk == nullptr || next.voxels.size() != IVec3(1)) {
        refine(next);
      } else {
        first = next;
        range_ = std::min(range_, next.contact.depth + cast_tie);
      }
    }
    return first;
  }

 private:
  void refine(const Candidate& candidate) {
    const IBox chunks = chunks_of(candidate.voxels);
    if (candidate.chunk == nullptr && chunks.size() == IVec3(1)) {
      ChunkRef chunk = world_.chunk(volume_, chunks.min);
      if (&chunk->solid() != &Mask::none()) add(candidate.voxels, held_.emplace_back(std::move(chunk)).get());
      return;
    }
    const IBox& cells = candidate.chunk == nullptr ? chunks : candidate.voxels;
    const IVec3 size = cells.size();
    const int axis = size.x == max_component(size) ? 0 : size.z == max_component(size) ? 2 : 1;
    IBox lower = candidate.voxels;
    IBox upper = candidate.voxels;
    lower.max[axis] = upper.min[axis] = cells.centre()[axis] * (candidate.chunk == nullptr ? chunk_edge : 1);
    add(lower, candidate.chunk);
    add(upper, candidate.chunk);
  }

  const World& world_;
  VolumeId volume_;
  const Sweep& sweep_;
  double range_;  // Voxels.
  std::priority_queue<Candidate> pending_;
  std::vector<ChunkRef> held_;
};

// Above all that is generated there are only edits, and a long path there is cheaper to check against their list.
void add_terrain(const World& world, VolumeCast& cast) {
  constexpr int long_path = 64 * chunk_edge;
  const int sky_from = world.generated()->generator().everywhere().air_from;
  IBox ground = cast.near_path(world.occupied_bounds());
  IBox sky = ground;
  ground.max.y = std::min(ground.max.y, sky_from);
  sky.min.y = std::max(sky.min.y, sky_from);
  cast.add(ground);
  if (sky.empty() || max_component(sky.size()) < long_path) return cast.add(sky);
  world.edited_chunks().for_each(
      [&](const IVec3& position, const EditedChunkRef&) { cast.add(voxels_of(position).intersection(sky)); });
}

std::optional<ShapeHit> cast_shape_into(const World& world, const Volume& volume, const Shape& shape,
                                        const DVec3& direction, double range) {
  const double size = world.voxel_size();
  const Sweep sweep(shape, direction, size, volume.pose);
  VolumeCast cast(world, volume.id, sweep, range / size + 2 * Sweep::skin);
  if (volume.id == terrain_id) {
    add_terrain(world, cast);
  } else {
    cast.add(cast.near_path(volume.bounds));
  }
  const auto first = cast.first_voxel();
  if (!first) return std::nullopt;
  return ShapeHit{.distance = std::min(range, first->contact.distance * size),
                  .at = volume.pose.to_world(sweep.touching_point(as_box(first->voxels), first->contact) * size),
                  .normal = Vec3(volume.pose.basis() * first->contact.normal),
                  .volume = volume.id,
                  .cell = first->voxels.min,
                  .voxel = first->chunk->at(within_chunk(first->voxels.min))};
}

}  // namespace

std::optional<ShapeHit> cast_shape(const World& world, const Shape& shape, const DVec3& direction, double range) {
  const DBox around = bounds_of(shape);
  if (min_component(around.size()) < 0 || !(range >= 0) || has_nan(shape) || !std::isnormal(glm::length(direction)))
    return std::nullopt;
  const DVec3 centre = around.centre();
  const double radius = glm::length(around.size()) / 2;
  range = std::min(range, glm::length(centre) + 2 * world_limit);
  std::optional<ShapeHit> nearest;
  // Bodies come first, since one that is hit spares generating the terrain behind it.
  for (const auto& [id, volume] : world.volumes()) {
    const DBox bounds = in_metres(volume.bounds, world.voxel_size());
    const DVec3 offset = volume.pose.to_world(bounds.centre()) - centre;
    const double along = std::clamp(glm::dot(offset, direction), 0.0, range);
    if (glm::length(offset - direction * along) > radius + glm::length(bounds.size()) / 2) continue;
    const auto hit = cast_shape_into(world, volume, shape, direction, range);
    if (!hit || (nearest && hit->distance >= nearest->distance)) continue;
    nearest = hit;
    range = hit->distance;
  }
  const auto ground = cast_shape_into(world, Volume(), shape, direction, range);
  return ground ? ground : nearest;
}

}  // namespace talus
