#include "world/sweep.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace talus {
namespace {

constexpr double closed_gap =
    1e-7;  // Voxels: well above the rounding at the rim of the world, and well below the skin.

// The boxes here are centred on the origin, and reach `half` either way.
DVec3 beyond(const DVec3& point, const DVec3& half) { return point - glm::clamp(point, -half, half); }

// The point of a segment that is nearest to a box. Along the segment, the slope of the squared distance rises, and is
// linear between the planes of the box's faces.
DVec3 nearest_on_segment(const DVec3& start, const DVec3& along, const DVec3& half) {
  const auto slope_at = [&](double t) { return glm::dot(beyond(start + along * t, half), along); };
  DVec2 low(0, slope_at(0));
  if (low.y >= 0) return start;
  DVec2 high(1, slope_at(1));
  if (high.y <= 0) return start + along;
  for (int axis = 0; axis < 3; ++axis) {
    if (along[axis] == 0) continue;
    for (const double plane : {-half[axis], half[axis]}) {
      const double t = (plane - start[axis]) / along[axis];
      if (t <= low.x || t >= high.x) continue;
      const double slope = slope_at(t);
      (slope < 0 ? low : high) = {t, slope};
    }
  }
  return start + along * (low.x + (high.x - low.x) * low.y / (low.y - high.y));
}

// Sums the middles of edges that were cut to a box.
class CutEdges {
 public:
  // The edges of a box at `centre` with the half-edges `arms`, cut to the box that reaches `half`.
  void add_box(const DVec3& centre, const DMat3& arms, const DVec3& half) {
    for (int edge = 0; edge < 12; ++edge) {
      const int axis = edge / 4;
      const DVec3 middle = centre + arms[(axis + 1) % 3] * ((edge & 1) != 0 ? 1.0 : -1.0) +
                           arms[(axis + 2) % 3] * ((edge & 2) != 0 ? 1.0 : -1.0);
      add_edge(middle, arms[axis], half);
    }
  }

  DVec3 sum{0};
  int count = 0;

 private:
  void add_edge(const DVec3& middle, const DVec3& arm, const DVec3& half) {
    double low = -1;
    double high = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if (arm[axis] == 0) {
        if (std::abs(middle[axis]) > half[axis]) return;
        continue;
      }
      const double centred = -middle[axis] / arm[axis];
      const double slack = half[axis] / std::abs(arm[axis]);
      low = std::max(low, centred - slack);
      high = std::min(high, centred + slack);
    }
    if (low > high) return;
    sum += middle + arm * ((low + high) / 2);
    ++count;
  }
};

DMat3 scaled(const DMat3& axes, const DVec3& lengths) {
  return {axes[0] * lengths.x, axes[1] * lengths.y, axes[2] * lengths.z};
}

}  // namespace

Sweep::Sweep(const Shape& shape, const DVec3& direction, double voxel_size, const Pose& grid)
    : is_box_(std::holds_alternative<DBox>(shape)), basis_(glm::transpose(grid.basis())) {
  const DBox around = bounds_of(shape);
  centre_ = basis_ * (around.centre() - grid.position) / voxel_size;
  direction_ = basis_ * direction;
  if (is_box_) {
    half_ = glm::max(around.size(), 0.0) / (2 * voxel_size);
    reach_ = transformed({-half_, half_}, basis_, DVec3(0)).max;
    const DMat3 own(1);
    for (const int i : {1, 0, 2}) add_axis(own[i]);
    if (basis_ == own) return;
    for (int i = 0; i < 3; ++i) add_axis(basis_[i]);
    for (int i = 0; i < 9; ++i) add_axis(glm::cross(own[i / 3], basis_[i % 3]));
    return;
  }
  if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    to_end_ = basis_ * (capsule->b - capsule->a) / (2 * voxel_size);
    radius_ = capsule->radius / voxel_size;
  } else {
    radius_ = std::get<Sphere>(shape).radius / voxel_size;
  }
  reach_ = glm::abs(to_end_) + radius_;
}

void Sweep::add_axis(const DVec3& direction) {
  const double length = glm::length(direction);
  if (length < 1e-6) return;
  const DVec3 unit = direction / length;
  const DVec3 share = glm::abs(unit * basis_);
  const DVec3 shaved = glm::min(half_, skin);
  axes_[axis_count_++] = {unit, glm::dot(share, half_ - shaved), glm::dot(share, shaved), glm::dot(unit, direction_)};
}

DBox Sweep::bounds(double range) const {
  const DVec3 end = centre_after(range);
  return DBox{glm::min(centre_, end) - reach_, glm::max(centre_, end) + reach_}.grown(skin);
}

std::optional<Sweep::Contact> Sweep::against(const DBox& box, double range) const {
  const DVec3 offset = centre_ - box.centre();
  return is_box_ ? box_against(offset, box.size() / 2.0, range) : capsule_against(offset, box.size() / 2.0, range);
}

// Two boxes overlap while their shadows on every axis do.
std::optional<Sweep::Contact> Sweep::box_against(const DVec3& offset, const DVec3& half, double range) const {
  Contact contact{0, 0, -direction_};
  double leaves = range;
  for (const Axis& axis : std::span(axes_.data(), axis_count_)) {
    const double apart = glm::dot(offset, axis.direction);
    const double reach = axis.reach + glm::dot(glm::abs(axis.direction), half);
    const double speed = std::abs(axis.speed);
    if (speed < 1e-15) {
      if (std::abs(apart) > reach) return std::nullopt;
      continue;
    }
    const double ahead = axis.speed > 0 ? -apart : apart;
    const double enters = (ahead - reach) / speed;
    leaves = std::min(leaves, (ahead + reach) / speed);
    if (enters > contact.depth) {
      contact = {enters, std::max(0.0, enters - axis.skin / speed), axis.speed > 0 ? -axis.direction : axis.direction};
    }
    if (contact.depth > leaves) return std::nullopt;
  }
  return contact;
}

// The gap is a convex function of the distance moved, so Newton's steps close it without ever overshooting.
std::optional<Sweep::Contact> Sweep::capsule_against(const DVec3& offset, const DVec3& half, double range) const {
  constexpr int max_steps = 64;  // A graze, the worst case, halves the distance left with each.
  const double shaved = std::min(radius_, skin);
  Contact contact{0, 0, -direction_};
  for (int step = 0; step < max_steps; ++step) {
    const DVec3 away =
        beyond(nearest_on_segment(offset + direction_ * contact.depth - to_end_, to_end_ * 2.0, half), half);
    const double apart = glm::length(away);
    const double gap = apart - (radius_ - shaved);
    if (gap <= closed_gap) {
      // A shape without a radius has no direction to the box once it touches, and keeps that of the last step.
      if (step > 0 && apart > skin) contact.normal = away / apart;
      break;
    }
    contact.normal = away / apart;
    const double speed = -glm::dot(contact.normal, direction_);
    if (speed <= 0) return std::nullopt;
    contact.depth += gap / speed;
    if (contact.depth > range) return std::nullopt;
    contact.distance = std::max(0.0, contact.depth - shaved / speed);
  }
  return contact;
}

DVec3 Sweep::touching_point(const DBox& box, const Contact& contact) const {
  const DVec3 half = box.size() / 2.0;
  const DVec3 offset = centre_after(contact.depth) - box.centre();
  DVec3 point = offset;
  if (is_box_) {
    // Each corner of what two boxes share is on an edge of one of them.
    CutEdges ours;
    CutEdges theirs;
    ours.add_box(offset, scaled(basis_, half_), half + closed_gap);
    theirs.add_box(-offset * basis_, scaled(glm::transpose(basis_), half), half_ + closed_gap);
    const double count = ours.count + theirs.count;
    if (count > 0) point = (ours.sum + basis_ * theirs.sum + offset * static_cast<double>(theirs.count)) / count;
  } else {
    point = nearest_on_segment(offset - to_end_, to_end_ * 2.0, half);
  }
  return box.centre() + glm::clamp(point, -half, half);
}

}  // namespace talus
