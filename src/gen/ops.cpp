#include "gen/model.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace talus::gen {

Yaw Yaw::from_degrees(double degrees) {
  // Taylor series about the nearest quarter turn: the C library's results differ between platforms.
  const double quarters = std::floor(degrees / 90 + 0.5);
  const double angle = (degrees - 90 * quarters) * (std::numbers::pi / 180);
  Yaw yaw{1, 1};
  for (int n = 14; n > 0; n -= 2) {
    yaw.cos = 1 - yaw.cos * angle * angle / (n * (n - 1));
    yaw.sin = 1 - yaw.sin * angle * angle / (n * (n + 1));
  }
  yaw.sin *= angle;
  for (auto turns = static_cast<std::int64_t>(quarters) & 3; turns > 0; --turns) yaw = {-yaw.sin, yaw.cos};
  return yaw;
}

Yaw Yaw::towards(const DVec2& direction) {
  const double length = glm::length(direction);
  return length > 0 ? Yaw{direction.x / length, direction.y / length} : Yaw();
}

Op Op::transformed(const Transform& transform) const {
  Op op = *this;
  op.center = transform.apply(center);
  op.end = transform.apply(end);
  op.half *= transform.scale;
  op.radius *= transform.scale;
  op.end_radius *= transform.scale;
  op.thickness *= transform.scale;
  op.blend *= transform.scale;
  op.yaw = yaw.then(transform.yaw);
  return op;
}

DBox Op::bounds() const {
  if (shape == OpShape::capsule) {
    return {glm::min(center - radius, end - end_radius), glm::max(center + radius, end + end_radius)};
  }
  const double widest = std::max(radius, end_radius);
  DVec3 extent(widest, half.y, widest);
  if (shape == OpShape::box || shape == OpShape::gable) {
    extent.x = half.x * std::abs(yaw.cos) + half.z * std::abs(yaw.sin);
    extent.z = half.x * std::abs(yaw.sin) + half.z * std::abs(yaw.cos);
  }
  return {center - extent, center + extent};
}

double Op::distance(const DVec3& point) const {
  if (shape == OpShape::capsule) {
    const DVec3 along = end - center;
    const double share =
        std::clamp(glm::dot(point - center, along) / std::max(glm::dot(along, along), 1e-18), 0.0, 1.0);
    return glm::distance(point, center + along * share) - (radius + (end_radius - radius) * share);
  }
  const DVec3 local = yaw.inverse().turn(point - center);
  const double height = std::max(half.y, 1e-9);
  if (shape == OpShape::sphere) {
    const double width = std::max(radius, 1e-9);
    return (glm::length(local / DVec3(width, height, width)) - 1) * std::min(width, height);
  }
  const auto outside = [](const DVec3& beyond) {
    return glm::length(glm::max(beyond, 0.0)) + std::min(max_component(beyond), 0.0);
  };
  if (shape == OpShape::cylinder) {
    const double width = radius + (end_radius - radius) * std::clamp(0.5 + local.y / (2 * height), 0.0, 1.0);
    const double beyond_side = glm::length(DVec2(local.x, local.z)) - width;
    return outside({beyond_side, std::abs(local.y) - half.y, std::min(beyond_side, 0.0)});
  }
  const DVec3 beyond = glm::abs(local) - half;
  if (shape == OpShape::box)
    return thickness > 0 ? std::max(outside(beyond), -std::max(beyond.x, beyond.z) - thickness) : outside(beyond);
  const DVec2 slope = glm::normalize(DVec2(2 * height, half.z));
  const double above_slope = glm::dot(DVec2(std::abs(local.z), local.y - half.y), slope);
  const double solid = std::max(outside(beyond), above_slope);
  return thickness > 0 ? std::max(solid, -above_slope - thickness * slope.y) : solid;
}

double blended_union(double a, double b, double blend) {
  if (blend <= 0) return std::min(a, b);
  const double share = std::clamp(0.5 + 0.5 * (b - a) / blend, 0.0, 1.0);
  return b + (a - b) * share - blend * share * (1 - share);
}

Model::Model(std::vector<Op> all_ops) : ops(std::move(all_ops)) {
  for (const Op& op : ops) {
    const DBox box = influence(op);
    const DVec3 furthest = glm::max(-box.min, box.max);
    reach = std::max(reach, std::sqrt(furthest.x * furthest.x + furthest.z * furthest.z));
    bottom = std::min(bottom, box.min.y);
    top = std::max(top, box.max.y);
  }
}

DBox Model::bounds(const Transform& transform) const {
  const DVec2 side = reach + glm::abs(transform.lean) * std::max(top, -bottom);
  return {transform.position + DVec3(-side.x, bottom, -side.y) * transform.scale,
          transform.position + DVec3(side.x, top, side.y) * transform.scale};
}

Op Model::outline() const {
  const bool adds = std::ranges::contains(ops, OpMode::add, &Op::mode);
  DBox box;
  for (const Op& op : ops) {
    if (op.mode == OpMode::add || !adds) box = box.merged(op.bounds().grown(1e-3));
  }
  return {.center = box.centre(), .half = glm::max(box.size() / 2.0, 0.1)};
}

void Model::place(const Transform& transform, const DBox& box, double voxel_size, std::vector<Op>& out) const {
  for (const Op& op : ops) {
    if (!op.sizes.contains(voxel_size)) continue;
    if (const Op placed = op.transformed(transform); influence(placed).overlaps(box)) out.push_back(placed);
  }
}

}  // namespace talus::gen
