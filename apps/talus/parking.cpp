#include "parking.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "talus/client/third_person_camera.hpp"

namespace talus {
namespace {

// In lengths of 1 m, or more where a truck is larger.
constexpr DVec2 bay_reach(2.5, 1.2);  // Along the truck and across it, from its middle.
constexpr double bay_headroom = 2.6;
constexpr double bay_depth = 6;  // How far below the feet ground is looked for.
constexpr double tolerable_unevenness = 0.5;
constexpr std::array<DVec2, 9> bay_places{
    {{0, 4}, {2.5, 4}, {-2.5, 4}, {0, 6.5}, {3.5, 6.5}, {-3.5, 6.5}, {0, 9}, {4, 9}, {-4, 9}}};

// The top of the first solid under a point.
double ground_under(SnapshotTerrain& terrain, const DVec3& point, double voxel_size, double depth) {
  IVec3 cell = voxel_at(point, voxel_size);
  while (cell.y * voxel_size > point.y - depth && !is_solid(terrain.at(cell))) --cell.y;
  return (cell.y + 1) * voxel_size;
}

}  // namespace

DVec3 find_parking(const Snapshot& world, const DVec3& feet, const Vec3& ahead) {
  const double size = world.voxel_size;
  const double length = std::max(1.0, 2 * size);
  const DVec3 forwards(ahead);
  const DVec3 right(-ahead.z, 0, ahead.x);
  const IVec2 steps(bay_reach * length / (0.7 * size));
  SnapshotTerrain terrain(world);
  DVec3 best = feet;
  double least = std::numeric_limits<double>::max();
  for (const DVec2& place : bay_places) {
    const DVec3 middle = feet + (right * place.x + forwards * place.y + DVec3(0, bay_headroom, 0)) * length;
    double low = middle.y + size;
    double high = std::numeric_limits<double>::lowest();
    for_each_cell({{-steps.x, 0, -steps.y}, {steps.x + 1, 1, steps.y + 1}}, [&](const IVec3& step) {
      const DVec3 point = middle + (right * double(step.x) + forwards * double(step.z)) * (0.7 * size);
      const double ground = ground_under(terrain, point, size, (bay_headroom + bay_depth) * length);
      low = std::min(low, ground);
      high = std::max(high, ground);
    });
    // A bay that is all wall is level too.
    const double unevenness = high >= middle.y ? 2 * bay_depth * length : high - low;
    if (unevenness >= least) continue;
    least = unevenness;
    best = {middle.x, high, middle.z};
    if (least <= tolerable_unevenness * length) break;
  }
  return best;
}

}  // namespace talus
