#include "editor/lens.hpp"

#include <cmath>

namespace talus::editor {

Lens::Lens(const Viewpoint& eye, double field_of_view, const Vec2& size)
    : screen_{eye, field_of_view, size}, focal_(size.y / 2 / std::tan(glm::radians(field_of_view) / 2)) {}

std::optional<std::pair<Vec2, Vec2>> Lens::project(DVec3 from, DVec3 to) const {
  if (depth(from) > depth(to)) std::swap(from, to);
  if (depth(to) <= nearest) return std::nullopt;
  if (depth(from) < nearest) from += (to - from) * ((nearest - depth(from)) / (depth(to) - depth(from)));
  return std::pair(project(from).value_or(Vec2(0)), project(to).value_or(Vec2(0)));
}

}  // namespace talus::editor
