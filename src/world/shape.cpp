#include "talus/world/shape.hpp"

namespace talus {

DBox bounds_of(const Shape& shape) {
  if (const auto* sphere = std::get_if<Sphere>(&shape))
    return DBox{sphere->centre, sphere->centre}.grown(sphere->radius);
  if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    return DBox{glm::min(capsule->a, capsule->b), glm::max(capsule->a, capsule->b)}.grown(capsule->radius);
  }
  return std::get<DBox>(shape);
}

}  // namespace talus
