#include "talus/client/picking.hpp"

#include <cmath>

namespace talus {
namespace {

// Pixels for each metre aside, one metre ahead.
double focal_length(const Screen& screen) {
  return screen.size.y / (2 * std::tan(glm::radians(screen.field_of_view) / 2));
}

}  // namespace

DVec3 Screen::ray(const Vec2& pixel) const {
  const DVec2 aside = DVec2(pixel - size / 2.0F) / focal_length(*this);
  return glm::normalize(DMat3(camera_axes(camera)) * DVec3(aside.x, -aside.y, 1));
}

std::optional<Vec2> Screen::pixel(const DVec3& point) const {
  const DVec3 seen = (point - camera.position) * DMat3(camera_axes(camera));
  if (seen.z <= 0) return std::nullopt;
  return size / 2.0F + Vec2(DVec2(seen.x, -seen.y) * (focal_length(*this) / seen.z));
}

std::optional<RayHit> raycast(SnapshotTerrain& terrain, const DVec3& from, const DVec3& direction, double range) {
  const double size = terrain.voxel_size();
  const IVec3 step(glm::sign(direction));
  RayHit hit{.cell = voxel_at(from, size)};
  while (hit.distance <= range) {
    hit.voxel = terrain.at(hit.cell);
    if (is_solid(hit.voxel)) {
      hit.at = from + direction * hit.distance;
      hit.normal = hit.face;
      return hit;
    }
    const DVec3 walls = DVec3(hit.cell + glm::max(step, 0)) * size - from;
    const DVec3 reaches = glm::mix(walls / direction, DVec3(HUGE_VAL), glm::equal(step, IVec3(0)));
    hit.distance = min_component(reaches);
    const int axis = hit.distance == reaches.x ? 0 : hit.distance == reaches.y ? 1 : 2;
    hit.cell[axis] += step[axis];
    hit.face = IVec3(0);
    hit.face[axis] = -step[axis];
  }
  return std::nullopt;
}

}  // namespace talus
