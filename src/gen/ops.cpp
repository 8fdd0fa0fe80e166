#include "gen/ops.hpp"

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

Op Op::transformed(const Transform& transform) const {
  Op op = *this;
  op.center = transform.apply(center);
  op.end = transform.apply(end);
  op.half *= transform.scale;
  op.radius *= transform.scale;
  op.end_radius *= transform.scale;
  op.thickness *= transform.scale;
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

Model::Model(std::vector<Op> all_ops) : ops(std::move(all_ops)) {
  for (const Op& op : ops) {
    const DBox box = op.bounds();
    const DVec3 furthest = glm::max(-box.min, box.max);
    reach = std::max(reach, std::sqrt(furthest.x * furthest.x + furthest.z * furthest.z));
  }
}

}  // namespace talus::gen
