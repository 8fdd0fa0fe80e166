#include "physics/shape/voxel_search.hpp"

#include <limits>

namespace talus {

IVec3 nearest_voxel(const Collider& collider, const Vec3& point) {
  const auto nearest_centre = [&](const Box& box) {
    return glm::clamp(point, box.centre - box.half + 0.5F, box.centre + box.half - 0.5F);
  };
  float least = std::numeric_limits<float>::infinity();
  IVec3 nearest(0);
  collider.search([&](const Box& box) { return glm::distance(nearest_centre(box), point) < least; },
                  [&](const Box& box) {
                    least = glm::distance(nearest_centre(box), point);
                    nearest = IVec3(glm::floor(nearest_centre(box)));
                  });
  return nearest;
}

std::optional<IVec3> solid_voxel_beside(const World& world, VolumeId volume, const DVec3& point) {
  const IVec3 first(glm::floor(point - 0.5));
  std::optional<IVec3> nearest;
  const auto distance = [&](const IVec3& cell) { return glm::distance(DVec3(cell) + 0.5, point); };
  for_each_cell({first, first + 2}, [&](const IVec3& cell) {
    if ((!nearest || distance(cell) < distance(*nearest)) && is_solid(world.voxel(volume, cell))) nearest = cell;
  });
  return nearest;
}

}  // namespace talus
