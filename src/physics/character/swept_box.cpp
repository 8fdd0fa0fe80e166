#include "physics/character/swept_box.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace talus {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();
// Overlap up to this (metres) is touching: a box put exactly on the ground slides over its seams.
constexpr double graze = 1e-6;

}  // namespace

SweptBox::SweptBox(const DVec3& half, std::span<const Obstacle> obstacles) {
  const DMat3 upright(1);
  solids_.reserve(obstacles.size());
  slabs_.reserve(3 * obstacles.size());
  for (const Obstacle& obstacle : obstacles) {
    const std::size_t first = slabs_.size();
    const auto add = [&](const DVec3& axis) {
      slabs_.push_back(
          {axis, glm::dot(glm::abs(axis), half) + glm::dot(glm::abs(axis * obstacle.basis), obstacle.half)});
    };
    for (const int i : {1, 0, 2}) add(upright[i]);
    for (int i = 0; i < 3 && obstacle.basis != upright; ++i) {
      add(obstacle.basis[i]);
      for (int j = 0; j < 3; ++j) {
        const DVec3 across = glm::cross(upright[j], obstacle.basis[i]);
        if (glm::dot(across, across) > 1e-4) add(glm::normalize(across));
      }
    }
    solids_.push_back({obstacle.volume, obstacle.centre, first, slabs_.size() - first});
  }
}

std::optional<SweptBox::Hit> SweptBox::sweep(const DVec3& from, const DVec3& motion) const {
  std::optional<Hit> first;
  for (const Solid& solid : solids_) {
    const std::optional<Hit> hit = sweep(solid, from, motion);
    if (hit && (!first || hit->fraction < first->fraction)) first = hit;
  }
  return first;
}

std::optional<SweptBox::Hit> SweptBox::sweep(const Solid& solid, const DVec3& from, const DVec3& motion) const {
  double enter = -never;
  double leave = never;
  Hit hit{.volume = solid.volume};
  for (const auto& [axis, reach] : slabs_of(solid)) {
    const double place = glm::dot(from - solid.centre, axis);
    const double speed = glm::dot(motion, axis);
    if (std::abs(speed) < 1e-12) {
      if (std::abs(place) >= reach - graze) return std::nullopt;
      continue;
    }
    const double behind = speed > 0 ? -place : place;  // How far the slab's middle is ahead.
    const double entry = (behind - (reach - graze)) / std::abs(speed);
    leave = std::min(leave, (behind + reach - graze) / std::abs(speed));
    if (entry <= enter) continue;
    enter = entry;
    hit.normal = speed > 0 ? -axis : axis;
    hit.fraction = std::max(0.0, entry - (skin + graze) / std::abs(speed));
  }
  if (enter < 0 || enter > 1 || enter >= leave) return std::nullopt;
  return hit;
}

DVec3 SweptBox::exit_from(const Solid& solid, const DVec3& centre) const {
  double shallowest = never;
  DVec3 exit(0);
  for (const auto& [axis, reach] : slabs_of(solid)) {
    const double place = glm::dot(centre - solid.centre, axis);
    const double depth = reach - std::abs(place);
    if (depth <= graze) return DVec3(0);
    if (depth >= shallowest) continue;
    shallowest = depth;
    exit = axis * std::copysign(depth + skin, place);
  }
  return exit;
}

bool SweptBox::is_free(const DVec3& centre) const {
  return std::ranges::all_of(solids_, [&](const Solid& solid) { return exit_from(solid, centre) == DVec3(0); });
}

DVec3 SweptBox::way_out(const DVec3& centre) const {
  DVec3 longest(0);
  for (const Solid& solid : solids_) {
    const DVec3 exit = exit_from(solid, centre);
    if (glm::dot(exit, exit) > glm::dot(longest, longest)) longest = exit;
  }
  return longest;
}

double SweptBox::rise_out(const DVec3& centre) const {
  double rise = 0;
  for (const Solid& solid : solids_) {
    if (exit_from(solid, centre) == DVec3(0)) continue;
    double clear = never;
    for (const auto& [axis, reach] : slabs_of(solid)) {
      if (std::abs(axis.y) > 1e-6)
        clear = std::min(clear, (std::copysign(reach, axis.y) - glm::dot(centre - solid.centre, axis)) / axis.y);
    }
    rise = std::max(rise, clear + skin);
  }
  return rise;
}

}  // namespace talus
