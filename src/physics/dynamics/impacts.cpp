#include "physics/dynamics/impacts.hpp"

#include <optional>

namespace talus {
namespace {

constexpr float least_impact_speed = 0.5F;  // m/s.

// The solid voxel just behind a point of a surface, which is given from the frame's centre.
std::optional<IVec3> voxel_behind(const Collider& collider, const BodyFrame& frame, const Vec3& point,
                                  const Vec3& outwards, float voxel_size) {
  const Vec3 place = (point + frame.grid_centre) / voxel_size - outwards * 0.25F;
  const auto is_there = [&](const IVec3& cell) {
    return collider.find(chunk_of(cell)) != nullptr && collider.solid_at(cell);
  };
  if (const IVec3 cell(glm::floor(place)); is_there(cell)) return cell;
  const IVec3 first(glm::floor(place - 0.5F));
  std::optional<IVec3> found;
  for_each_cell({first, first + 2}, [&](const IVec3& cell) {
    if (!found && is_there(cell)) found = cell;
  });
  return found;
}

Voxel voxel_of(const Collider& collider, const IVec3& cell) {
  return collider.find(chunk_of(cell))->shape->chunk->at(within_chunk(cell));
}

// How much faster a point of a body moves along `normal` for each N·s there.
float response(const Body* body, const DVec3& point, const Vec3& normal) {
  if (body == nullptr || body->traits.kinematic) return 0;
  const Vec3 lever = glm::cross(Vec3(point - body->frame.centre), normal) * body->frame.basis;
  return 1 / body->mass + glm::dot(body->inverse_inertia * lever, lever);
}

}  // namespace

void find_strikes(const World& world, std::span<const Touch> touches, std::span<const Solver::Motion> before,
                  std::vector<Strike>& strikes) {
  const auto voxel_size = static_cast<float>(world.voxel_size());
  for (const Touch& touch : touches) {
    if (touch.impact_speed < least_impact_speed) continue;
    const Body* a = touch.contact->a;
    const Body& b = *touch.contact->b;
    const BodyFrame& frame_a = touch.contact->frame_a();
    const Vec3 point_a = narrowed(touch.manifold->points[touch.impact_point].on_a);
    const Vec3 point_b = narrowed(touch.manifold->points[touch.impact_point].on_b);
    const Vec3 normal_in_a = narrowed(touch.manifold->normal);
    const Vec3 normal = frame_a.basis * normal_in_a;
    const DVec3 at = b.frame.centre + DVec3(b.frame.basis * point_b);
    // Where they are now, having met. Something else may have stopped them short.
    const Vec3 on_a = Vec3(at - frame_a.centre) * frame_a.basis;
    const float gap = glm::dot(on_a - point_a, normal_in_a);
    if (gap > contact_distance + touch.impact_speed * substep_seconds) continue;

    const Collider& shape_a = a != nullptr ? a->shape.collider() : b.ground.patch.collider;
    auto cell_a = voxel_behind(shape_a, frame_a, on_a - normal_in_a * gap, normal_in_a, voxel_size);
    if (!cell_a) cell_a = voxel_behind(shape_a, frame_a, point_a, normal_in_a, voxel_size);
    const auto cell_b = voxel_behind(b.shape.collider(), b.frame, point_b, -(normal * b.frame.basis), voxel_size);
    if (!cell_a || !cell_b) continue;
    const IVec3 in_a = a != nullptr ? *cell_a : *cell_a + chunk_origin(b.ground.patch.origin);
    const Voxel voxel_a = a != nullptr ? voxel_of(shape_a, *cell_a) : world.voxel(in_a);
    const float energy =
        touch.impact_speed * touch.impact_speed / (2 * (response(a, at, normal) + response(&b, at, normal)));
    strikes.push_back(
        {{{a != nullptr ? a->id : terrain_id, b.id},
          {world.palette()[voxel_a].material, world.palette()[voxel_of(b.shape.collider(), *cell_b)].material},
          at,
          normal,
          touch.impact_speed,
          energy},
         {in_a, *cell_b},
         before[touch.slots[1]].velocity,
         before[touch.slots[1]].spin});
  }
}

}  // namespace talus
