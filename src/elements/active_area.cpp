#include "elements/active_area.hpp"

#include <algorithm>

#include "talus/world/detail/region.hpp"

namespace talus {
namespace {

bool shape_holds(const Shape& shape, const DVec3& point) {
  if (const auto* box = std::get_if<DBox>(&shape)) return box->contains(point);
  const auto& [centre, radius] = std::get<Sphere>(shape);
  return glm::dot(point - centre, point - centre) <= radius * radius;
}

}  // namespace

bool ActiveArea::holds_point(const DVec3& metres) const {
  return std::ranges::any_of(shapes_, [&](const Shape& shape) { return shape_holds(shape, metres); });
}

ActiveArea::Cover ActiveArea::cover(const IBox& voxels) const {
  const DBox centres = in_metres(voxels, voxel_size_).grown(-voxel_size_ / 2);
  Cover most = Cover::none;
  for (const Shape& shape : shapes_) {
    const DVec3 middle = bounds_of(shape).centre();
    const DVec3 farthest = glm::mix(centres.min, centres.max, glm::lessThan(middle, centres.centre()));
    if (shape_holds(shape, farthest)) return Cover::whole;
    if (shape_holds(shape, glm::min(glm::max(middle, centres.min), centres.max))) most = Cover::part;
  }
  return most;
}

bool ActiveArea::clip(const IVec3& chunk, Mask& voxels) const {
  const Cover covered = cover(voxels_of(chunk));
  if (covered == Cover::none) return false;
  if (covered == Cover::part) {
    Mask held;
    for (const Shape& shape : shapes_) {
      Region(shape, voxel_size_).for_each_chunk(voxels_of(chunk), [&](const IVec3&, const Mask& part) {
        held |= part;
      });
    }
    voxels &= held;
  }
  return voxels.any();
}

VoxelSet ActiveArea::take(VoxelSet& voxels) const {
  VoxelSet taken;
  for (auto next = voxels.begin(); next != voxels.end();) {
    const auto entry = next++;
    const Cover covered = cover(voxels_of(entry->first));
    if (covered == Cover::whole) taken.insert(voxels.extract(entry));
    if (covered != Cover::part) continue;
    Mask held = entry->second;
    if (!clip(entry->first, held)) continue;
    taken.emplace(entry->first, held);
    if (!entry->second.remove(held).any()) voxels.erase(entry);
  }
  return taken;
}

std::int64_t ActiveArea::count(const VoxelSet& voxels) const {
  std::int64_t total = 0;
  for (const auto& [position, mask] : voxels) {
    if (cover(voxels_of(position)) == Cover::none) continue;
    if (Mask held = mask; clip(position, held)) total += held.count();
  }
  return total;
}

}  // namespace talus
