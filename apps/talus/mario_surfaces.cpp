#include "mario_surfaces.hpp"

#include <algorithm>

#include "talus/client/third_person_camera.hpp"

namespace talus {
namespace {

// In libsm64's units, in which Mario is 160 tall and falls up to 75 in a tick.
constexpr DBox mario_window{{-320, -420, -320}, {320, 400, 320}};
constexpr double reload_distance = 100;
constexpr std::int32_t abyss = 20'000;
constexpr int most_terrain_cells = 72;  // Along a side, as is the next.
constexpr int most_body_cells = 48;
constexpr std::size_t most_objects = 24;

// Solid or not, for cells of `stride` voxels, within a border that is.
class SolidBlock {
 public:
  template <class IsSolid>
  SolidBlock(const IBox& voxels, int most_cells, const IsSolid& is_solid_at)
      : stride_((max_component(voxels.size()) + most_cells - 1) / most_cells),
        first_(IVec3(glm::floor(DVec3(voxels.min) / static_cast<double>(stride_))) - 1),
        size_(voxels.size() / stride_ + 4),
        solid_(static_cast<std::size_t>(size_.x) * size_.y * size_.z) {
    for_each_cell({IVec3(0), size_}, [&](const IVec3& cell) {
      solid_[index(cell)] = is_solid_at((first_ + cell) * stride_ + stride_ / 2);
    });
  }

  /// A corner of a voxel is at its coordinates times `scale`, plus `shift`.
  std::vector<sm64::Surface> surfaces(double scale, const DVec3& shift) const {
    std::vector<sm64::Surface> made;
    for (int face = 0; face < 6; ++face) {
      for (const IBox& cells : merged_faces(face)) {
        const int axis = face / 2;
        std::array<IVec3, 4> corners{cells.min, cells.min, cells.max, cells.min};
        corners[1][(axis + 1) % 3] = cells.max[(axis + 1) % 3];
        corners[3][(axis + 2) % 3] = cells.max[(axis + 2) % 3];
        if (face % 2 == 0) std::swap(corners[1], corners[3]);
        std::array<std::array<std::int32_t, 3>, 4> at{};
        for (int i = 0; i < 4; ++i) {
          corners[i][axis] = cells.min[axis] + face % 2;
          const IVec3 units = glm::round(DVec3((first_ + corners[i]) * stride_) * scale + shift);
          at[i] = {units.x, units.y, units.z};
        }
        made.push_back({.vertices = {at[0], at[1], at[2]}});
        made.push_back({.vertices = {at[0], at[2], at[3]}});
      }
    }
    return made;
  }

 private:
  std::size_t index(const IVec3& cell) const { return (cell.y * size_.z + cell.z) * size_.x + cell.x; }

  // Slabs one cell thick, whose sides `face` are all open.
  std::vector<IBox> merged_faces(int face) const {
    IVec3 out(0);
    out[face / 2] = face % 2 == 0 ? -1 : 1;
    const IBox inner{IVec3(1), size_ - 1};
    std::vector<std::uint8_t> open(solid_.size());
    for_each_cell(inner,
                  [&](const IVec3& cell) { open[index(cell)] = solid_[index(cell)] > solid_[index(cell + out)]; });
    std::vector<IBox> slabs;
    for_each_cell(inner, [&](const IVec3& cell) {
      if (open[index(cell)] == 0) return;
      IBox slab{cell, cell + 1};
      for (const int axis : {(face / 2 + 1) % 3, (face / 2 + 2) % 3}) {
        for (bool whole = true; whole; slab.max[axis] += whole ? 1 : 0) {
          IBox next = slab;
          next.min[axis] = next.max[axis]++;
          for_each_cell(next, [&](const IVec3& beside) { whole = whole && open[index(beside)] != 0; });
        }
      }
      for_each_cell(slab, [&](const IVec3& taken) { open[index(taken)] = 0; });
      slabs.push_back(slab);
    });
    return slabs;
  }

  int stride_;
  IVec3 first_;
  IVec3 size_;
  std::vector<std::uint8_t> solid_;
};

sm64::Transform transform_of(const Pose& pose, const MarioSpace& space) {
  const Vec3 at = space.to_units(pose.position);
  const DMat3 axes = pose.basis();
  const Vec3 degrees = -glm::degrees(DVec3(std::asin(std::clamp(-axes[2].y, -1.0, 1.0)),
                                           std::atan2(axes[2].x, axes[2].z), std::atan2(axes[0].y, axes[1].y)));
  return {{at.x, at.y, at.z}, {degrees.x, degrees.y, degrees.z}};
}

DBox window_around(const DVec3& feet, const MarioSpace& space) {
  return DBox{mario_window.min / space.scale, mario_window.max / space.scale}.moved(feet);
}

}  // namespace

void MarioSurfaces::follow(const Snapshot& world, const MarioSpace& space, const DVec3& feet) {
  if (!loaded_at_ || glm::distance(*loaded_at_, feet) * space.scale > reload_distance ||
      loaded_origin_ != space.origin || loaded_edits_ != world.edited)
    load_terrain(world, space, feet);
  follow_bodies(world, space, feet);
}

void MarioSurfaces::load_terrain(const Snapshot& world, const MarioSpace& space, const DVec3& feet) {
  loaded_at_ = feet;
  loaded_origin_ = space.origin;
  loaded_edits_ = world.edited;
  SnapshotTerrain terrain(world);
  const SolidBlock block(voxels_touching(window_around(feet, space), world.voxel_size), most_terrain_cells,
                         [&](const IVec3& voxel) { return is_solid(terrain.at(voxel)); });
  std::vector<sm64::Surface> surfaces = block.surfaces(world.voxel_size * space.scale, space.to_units(DVec3(0)));
  // Where there is no floor at all, Mario meets an invisible wall.
  const IVec3 at = IVec3(space.to_units(feet)) - IVec3(0, abyss / 4, 0);
  surfaces.push_back(
      {.vertices = {
           {{at.x - abyss, at.y, at.z - abyss}, {at.x, at.y, at.z + abyss}, {at.x + abyss, at.y, at.z - abyss}}}});
  call_.static_surfaces_load(surfaces.data(), surfaces.size());
}

void MarioSurfaces::follow_bodies(const Snapshot& world, const MarioSpace& space, const DVec3& feet) {
  for (const std::uint32_t id : std::exchange(retired_, {})) call_.surface_object_delete(id);
  std::vector<std::pair<double, const Volume*>> near;
  for (const BodySnapshot& body : world.bodies) {
    const Volume& volume = body.volume;
    const DBox box = transformed(in_metres(volume.bounds, world.voxel_size), volume.pose.basis(), volume.pose.position);
    if (box.overlaps(window_around(feet, space)))
      near.emplace_back(glm::distance(glm::clamp(feet, box.min, box.max), feet), &volume);
  }
  std::ranges::sort(near);
  near.resize(std::min(near.size(), most_objects));

  std::map<VolumeId, Object> kept;
  for (const auto& [distance, volume] : near) {
    const sm64::Transform transform = transform_of(volume->pose, space);
    if (const auto known = objects_.find(volume->id);
        known != objects_.end() && known->second.voxels == volume->chunks) {
      call_.surface_object_move(known->second.id, &transform);
      kept.insert(objects_.extract(known));
      continue;
    }
    const SolidBlock block(volume->bounds, most_body_cells, [&chunks = *volume->chunks](const IVec3& voxel) {
      const ChunkRef* chunk = chunks.find(chunk_of(voxel));
      return chunk != nullptr && is_solid((*chunk)->at(within_chunk(voxel)));
    });
    const std::vector<sm64::Surface> surfaces = block.surfaces(world.voxel_size * space.scale, DVec3(0));
    const sm64::SurfaceObject object{transform, static_cast<std::uint32_t>(surfaces.size()), surfaces.data()};
    kept[volume->id] = {call_.surface_object_create(&object), volume->chunks};
  }
  // libsm64 may still point at the one that Mario stood on, so each spends a tick out of his reach before it goes.
  for (const auto& [body, object] : std::exchange(objects_, std::move(kept))) {
    const sm64::Transform away{{0, -abyss, 0}};
    call_.surface_object_move(object.id, &away);
    retired_.push_back(object.id);
  }
}

void MarioSurfaces::clear() {
  for (const std::uint32_t id : std::exchange(retired_, {})) call_.surface_object_delete(id);
  for (const auto& [body, object] : std::exchange(objects_, {})) call_.surface_object_delete(object.id);
  loaded_at_.reset();
}

}  // namespace talus
