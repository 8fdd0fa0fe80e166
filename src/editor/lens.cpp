#include "editor/lens.hpp"

#include <cmath>

namespace talus::editor {

Lens::Lens(const Viewpoint& eye, double field_of_view, const Vec2& size)
    : eye_(eye.position),
      ahead_(glm::normalize(DVec3(eye.look))),
      right_(glm::normalize(DVec3(-ahead_.z, 0, ahead_.x))),
      up_(glm::cross(right_, ahead_)),
      centre_(size / 2.0F),
      focal_(centre_.y / std::tan(glm::radians(field_of_view) / 2)) {}

Ray Lens::ray(const Vec2& point) const {
  const DVec2 offset = (DVec2(point) - centre_) / focal_;
  return {eye_, glm::normalize(ahead_ + right_ * offset.x - up_ * offset.y)};
}

std::optional<Vec2> Lens::project(const DVec3& point) const {
  if (depth(point) < nearest / 2) return std::nullopt;
  return centre_ + DVec2(glm::dot(point - eye_, right_), -glm::dot(point - eye_, up_)) * (focal_ / depth(point));
}

std::optional<std::pair<Vec2, Vec2>> Lens::project(DVec3 from, DVec3 to) const {
  if (depth(from) > depth(to)) std::swap(from, to);
  if (depth(to) <= nearest) return std::nullopt;
  if (depth(from) < nearest) from += (to - from) * ((nearest - depth(from)) / (depth(to) - depth(from)));
  return std::pair(project(from).value_or(Vec2(0)), project(to).value_or(Vec2(0)));
}

}  // namespace talus::editor
