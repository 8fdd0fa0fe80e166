#include "physics/character/walk.hpp"

#include <algorithm>

namespace talus {
namespace {

constexpr double least_ground_normal = 0.64;  // Slopes to 50°.
constexpr int max_slides = 4;
constexpr double max_nudge = 0.3;  // Metres that an overlap may push a box aside; beyond it, the box rises.
constexpr int rises_per_try = 16;

bool is_ground(const DVec3& normal) { return normal.y >= least_ground_normal; }

DVec3 advance(const SweptBox& box, const DVec3& centre, const DVec3& motion) {
  const auto hit = box.sweep(centre, motion);
  return centre + motion * (hit ? hit->fraction : 1.0);
}

double progress(const DVec3& from, const DVec3& to, const DVec3& motion) { return glm::dot(to - from, motion); }

std::optional<Slide> step_up(const SweptBox& box, const DVec3& centre, const DVec3& motion, double step_height) {
  const DVec3 raised = advance(box, centre, {0, step_height + SweptBox::skin, 0});
  Slide stepped = slide(box, raised, motion);
  const Slide landed = drop(box, stepped.centre, raised.y - centre.y + 0.01);
  if (!landed.ground) return std::nullopt;
  stepped.centre = landed.centre;
  return stepped;
}

// A sidestep towards the edge of `wall`, if that is near and the walker is heading into the wall rather than along it.
std::optional<DVec3> round_corner(const SweptBox& box, const DVec3& centre, const DVec3& motion, const DVec3& wall) {
  const double length = glm::length(motion);
  if (glm::dot(motion, wall) > -0.9 * length) return std::nullopt;
  const DVec3 along = glm::normalize(DVec3(wall.z, 0, -wall.x));
  constexpr int tries = 4;
  for (int i = 1; i <= tries; ++i) {
    for (const double side : {1.0, -1.0}) {
      const DVec3 aside = along * (side * (corner_reach * i / tries + SweptBox::skin));
      if (glm::dot(aside, motion) < -1e-9 || box.sweep(centre, aside)) continue;
      if (!box.sweep(centre + aside, -wall * 0.05))
        return centre + glm::normalize(aside) * std::min(length, glm::length(aside));
    }
  }
  return std::nullopt;
}

Slide walk_on_foot(const SweptBox& box, const DVec3& centre, const DVec3& motion, double step_height) {
  Slide level = slide(box, centre, motion);
  if (!level.wall) return level;
  const double level_progress = progress(centre, level.centre, motion);
  const auto stepped = step_up(box, centre, motion, step_height);
  if (stepped && progress(centre, stepped->centre, motion) > level_progress + 1e-3 * glm::dot(motion, motion))
    return *stepped;
  if (const auto aside = round_corner(box, level.centre, motion, level.wall->normal)) return {*aside};
  return level;
}

}  // namespace

Slide slide(const SweptBox& box, const DVec3& centre, const DVec3& motion) {
  Slide result{centre};
  DVec3 left = motion;
  DVec3 earlier_normal(0);
  for (int i = 0; i < max_slides && glm::dot(left, motion) > 1e-14; ++i) {
    const auto hit = box.sweep(result.centre, left);
    result.centre += left * (hit ? hit->fraction : 1.0);
    if (!hit) break;
    DVec3 normal = hit->normal;
    if (is_ground(normal)) {
      result.ground = hit;
      // Falling stops on ground instead of sliding down it.
      if (motion.x == 0 && motion.z == 0) break;
    } else {
      if (!result.wall) result.wall = hit;
      // A steep slope must not carry a walker up it.
      if (motion.y == 0 && normal.y > 0) normal = glm::normalize(DVec3(normal.x, 0, normal.z));
    }
    left *= 1 - hit->fraction;
    left -= normal * glm::dot(left, normal);
    if (glm::dot(left, earlier_normal) < 0) {
      const DVec3 crease = glm::cross(earlier_normal, normal);
      left = crease * (glm::dot(left, crease) / std::max(glm::dot(crease, crease), 1e-12));
    }
    earlier_normal = normal;
  }
  return result;
}

Slide drop(const SweptBox& box, const DVec3& centre, double depth) {
  const auto hit = box.sweep(centre, {0, -depth, 0});
  if (!hit || !is_ground(hit->normal)) return {centre};
  return {centre - DVec3(0, depth * hit->fraction, 0), hit};
}

DVec3 Stride::reach() const {
  const double sideways = glm::length(level) + corner_reach + 0.1;
  return {sideways, step_height + std::abs(rise) + sideways, sideways};
}

std::pair<Slide, Slide> take_stride(const SweptBox& box, const DVec3& centre, const Stride& stride) {
  const Slide across =
      stride.on_foot ? walk_on_foot(box, centre, stride.level, stride.step_height) : slide(box, centre, stride.level);
  // A walker keeps to the ground down steps, and otherwise falls.
  Slide end = stride.on_foot ? drop(box, across.centre, stride.step_height + ground_probe) : Slide{across.centre};
  if (!end.ground) end = slide(box, across.centre, {0, stride.rise, 0});
  if (!end.ground && stride.rise <= 0) end.ground = drop(box, end.centre, 2 * SweptBox::skin).ground;
  return {across, end};
}

Escape escape(const std::function<SweptBox(const DVec3& centre, const DVec3& reach)>& around, const DVec3& centre) {
  const SweptBox box = around(centre, DVec3(max_nudge));
  DVec3 nudged = centre;
  for (int i = 0; i < 4; ++i) nudged += box.way_out(nudged);
  if (glm::distance(nudged, centre) < max_nudge && box.is_free(nudged)) return {nudged, true, false};
  Escape risen{centre, false, true};
  for (int i = 0; i < rises_per_try && !risen.free; ++i) {
    const double rise = around(risen.centre, DVec3(0)).rise_out(risen.centre);
    risen.centre.y += rise;
    risen.free = rise == 0;
  }
  return risen;
}

}  // namespace talus
