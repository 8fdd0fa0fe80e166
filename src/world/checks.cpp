#include "talus/world/detail/checks.hpp"

#include <cmath>

namespace talus {
namespace {

constexpr double max_shape_voxels = 1 << 30;

std::string as_text(const DVec3& point) { return format_text("[{:g}, {:g}, {:g}]", point.x, point.y, point.z); }

Result<> check_round(const DVec3& a, const DVec3& b, double radius) {
  TALUS_TRY(check_position(a));
  TALUS_TRY(check_position(b));
  if (!std::isfinite(radius)) return fail("the radius is not finite");
  if (radius < 0) return fail("the radius is negative: {}", radius);
  return {};
}

Result<> check_form(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape))
    return check_round(sphere->centre, sphere->centre, sphere->radius);
  if (const auto* capsule = std::get_if<Capsule>(&shape)) return check_round(capsule->a, capsule->b, capsule->radius);
  const DBox& box = std::get<DBox>(shape);
  TALUS_TRY(check_position(box.min));
  TALUS_TRY(check_position(box.max));
  if (min_component(box.size()) < 0)
    return fail("the box's min {} is above its max {}", as_text(box.min), as_text(box.max));
  return {};
}

std::unexpected<Error> outside(const World& world, std::string_view what) {
  const DBox limits = in_metres(world.limits(), world.voxel_size());
  return fail("{} is outside the world, which runs from {} to {}", what, as_text(limits.min), as_text(limits.max));
}

}  // namespace

bool has_nan(const Shape& shape) {
  const auto in = [](const DVec3& point) { return std::isnan(glm::dot(point, point)); };
  if (const auto* box = std::get_if<DBox>(&shape)) return in(box->min) || in(box->max);
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return in(sphere->centre) || std::isnan(sphere->radius);
  const auto& capsule = std::get<Capsule>(shape);
  return in(capsule.a) || in(capsule.b) || std::isnan(capsule.radius);
}

Result<> check_position(const DVec3& position) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(position[axis])) return fail("the position {} is not finite", as_text(position));
    if (std::abs(position[axis]) > world_limit) {
      return fail("the position {} is outside the world, which ends 1,000 km from the origin", as_text(position));
    }
  }
  return {};
}

Result<> check_body_point(const DVec3& point) {
  return DBox().grown(1.5 * world_limit).contains(point) ? Result<>() : check_position(point);
}

Result<> check_inside(const World& world, const DVec3& position) {
  TALUS_TRY(check_position(position));
  if (in_metres(world.limits(), world.voxel_size()).grown(1e-6).contains(position)) return {};
  return outside(world, "the position " + as_text(position));
}

Result<> check_shape(const World& world, const Shape& shape) {
  TALUS_TRY(check_form(shape));
  // A shape that holds no voxel centre along one axis is still searched along the others.
  const DVec3 size = glm::max(bounds_of(shape).size() / world.voxel_size(), 1.0);
  if (size.x * size.y * size.z > max_shape_voxels * (1 + 1e-9)) {
    return fail("the shape is too large: its bounding box holds {:.3g} voxels, and the limit is 2^30 (1.07e+09)",
                size.x * size.y * size.z);
  }
  return {};
}

Result<> check_edit(const World& world, const Shape& shape) {
  TALUS_TRY(check_shape(world, shape));
  if (in_metres(world.limits(), world.voxel_size()).grown(1e-6).overlaps(bounds_of(shape))) return {};
  return outside(world, "the shape");
}

Result<> check_voxel(const World& world, Voxel voxel) {
  if (world.palette().holds(voxel)) return {};
  return fail("the palette has no voxel {}: Palette::plain gives a material's", voxel);
}

}  // namespace talus
