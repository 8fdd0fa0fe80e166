#include "talus/world/detail/region.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

constexpr double tolerance = 1e-6;  // Voxels.
constexpr double endless = 1e9;     // Voxels: beyond any world, yet an int.

// The voxels whose centres are in a closed box.
IBox centres_within(const DBox& box) {
  return {IVec3(glm::clamp(glm::ceil(box.min - 0.5), -endless, endless)),
          IVec3(glm::clamp(glm::floor(box.max - 0.5) + 1.0, -endless, endless))};
}

// Narrows [low, high] to the x for which slope · x + offset is in [min, max].
void clip(double& low, double& high, double slope, double offset, double min, double max) {
  if (std::abs(slope) < 1e-12) {
    if (offset < min || offset > max) high = -endless;
    return;
  }
  const double first = (min - offset) / slope;
  const double second = (max - offset) / slope;
  low = std::max(low, std::min(first, second));
  high = std::min(high, std::max(first, second));
}

}  // namespace

Region::Region(const Shape& shape, double voxel_size, const Pose& grid)
    : is_box_(std::holds_alternative<DBox>(shape)), basis_(grid.basis()), origin_(grid.position / voxel_size) {
  if (has_nan(shape)) return;
  if (is_box_) {
    const DBox& box = std::get<DBox>(shape);
    box_ = {box.min / voxel_size - tolerance, box.max / voxel_size - tolerance};
    if (!box.empty()) bounds_ = centres_within(transformed(box_.moved(-origin_), glm::transpose(basis_), DVec3(0)));
    return;
  }
  const auto* sphere = std::get_if<Sphere>(&shape);
  const Capsule capsule =
      sphere != nullptr ? Capsule{sphere->centre, sphere->centre, sphere->radius} : std::get<Capsule>(shape);
  capsule_ = {grid.to_local(capsule.a) / voxel_size, grid.to_local(capsule.b) / voxel_size,
              capsule.radius / voxel_size + tolerance};
  bounds_ = centres_within(bounds_of(capsule_));
}

Region::Span Region::span(double y, double z) const { return is_box_ ? box_span(y, z) : capsule_span(y, z); }

Region::Span Region::box_span(double y, double z) const {
  Span span{-endless, endless};
  const DVec3 offset = origin_ + basis_[1] * y + basis_[2] * z;
  for (int axis = 0; axis < 3; ++axis) {
    clip(span.low, span.high, basis_[0][axis], offset[axis], box_.min[axis], box_.max[axis]);
  }
  return span;
}

Region::Span Region::capsule_span(double y, double z) const {
  const double radius_squared = capsule_.radius * capsule_.radius;
  Span span{endless, -endless};
  const auto include = [&](double low, double high) {
    if (low <= high) span = {std::min(span.low, low), std::max(span.high, high)};
  };
  const auto include_end = [&](const DVec3& end) {
    const double room = radius_squared - (y - end.y) * (y - end.y) - (z - end.z) * (z - end.z);
    if (room >= 0) include(end.x - std::sqrt(room), end.x + std::sqrt(room));
  };
  include_end(capsule_.a);
  const double length = glm::distance(capsule_.a, capsule_.b);
  if (length == 0) return span;
  include_end(capsule_.b);

  // The cylinder, with x measured from end a. The line's squared distance from the axis is a parabola in x.
  const DVec3 axis = (capsule_.b - capsule_.a) / length;
  const DVec2 start(y - capsule_.a.y, z - capsule_.a.z);
  const double along = start.x * axis.y + start.y * axis.z;
  const double skew = axis.y * axis.y + axis.z * axis.z;
  double low = -endless;
  double high = endless;
  if (skew < 1e-24) {
    if (glm::dot(start, start) > radius_squared) return span;
  } else {
    const double across = start.x * axis.z - start.y * axis.y;
    const double room = radius_squared - across * across / skew;
    if (room < 0) return span;
    low = along * axis.x / skew - std::sqrt(room / skew);
    high = along * axis.x / skew + std::sqrt(room / skew);
  }
  clip(low, high, axis.x, along, 0, length);
  include(low + capsule_.a.x, high + capsule_.a.x);
  return span;
}

bool Region::may_touch(const IBox& voxels) const {
  const DBox box{DVec3(voxels.min), DVec3(voxels.max)};
  if (is_box_) return transformed(box, basis_, origin_).overlaps(box_);
  const DVec3 axis = capsule_.b - capsule_.a;
  const DVec3 offset = box.centre() - capsule_.a;
  const double along = std::clamp(glm::dot(offset, axis) / std::max(glm::dot(axis, axis), 1e-12), 0.0, 1.0);
  return glm::length(offset - axis * along) <= capsule_.radius + glm::length(box.size()) / 2;
}

bool Region::covers(const IBox& voxels) const {
  for (const double y : {voxels.min.y + 0.5, voxels.max.y - 0.5}) {
    for (const double z : {voxels.min.z + 0.5, voxels.max.z - 0.5}) {
      const Span edge = span(y, z);
      if (edge.low > voxels.min.x + 0.5 || edge.high < voxels.max.x - 0.5) return false;
    }
  }
  return true;
}

Mask Region::rasterise(const IVec3& chunk, const IBox& voxels) const {
  const IVec3 origin = chunk_origin(chunk);
  if (covers(voxels)) return Mask::of_box(voxels.moved(-origin));
  Mask mask;
  for (int y = voxels.min.y; y < voxels.max.y; ++y) {
    for (int z = voxels.min.z; z < voxels.max.z; ++z) {
      const Span row = span(y + 0.5, z + 0.5);
      const double begin = std::max<double>(voxels.min.x, std::ceil(row.low - 0.5));
      const double end = std::min<double>(voxels.max.x, std::floor(row.high - 0.5) + 1);
      if (begin >= end) continue;
      mask.rows[row_index(y - origin.y, z - origin.z)] =
          row_bits(static_cast<int>(begin) - origin.x, static_cast<int>(end) - origin.x);
    }
  }
  return mask;
}

void Region::for_each_chunk(const IBox& limit, const std::function<void(const IVec3&, const Mask&)>& visit) const {
  // Halving, rather than a scan, keeps a long diagonal beam in proportion to its length.
  std::vector<IBox> pending{bounds_.intersection(limit)};
  while (!pending.empty()) {
    const IBox voxels = pending.back();
    pending.pop_back();
    if (voxels.empty() || !may_touch(voxels)) continue;
    const IBox chunks = chunks_of(voxels);
    const IVec3 size = chunks.size();
    if (size == IVec3(1)) {
      if (const Mask mask = rasterise(chunks.min, voxels); mask.any()) visit(chunks.min, mask);
      continue;
    }
    const int axis = size.x == max_component(size) ? 0 : size.z == max_component(size) ? 2 : 1;
    IBox lower = voxels;
    IBox upper = voxels;
    lower.max[axis] = upper.min[axis] = chunks.centre()[axis] * chunk_edge;
    pending.push_back(upper);
    pending.push_back(lower);
  }
}

}  // namespace talus
