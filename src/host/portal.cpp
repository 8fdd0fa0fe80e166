#include "talus/host/portal.hpp"

namespace talus {
namespace {

constexpr DVec3 upright(0, 1, 0);

DVec3 right_of(const Portal::End& end) { return glm::cross(end.ahead, upright); }

}  // namespace

std::array<DVec3, 4> Portal::corners() const {
  const DVec3 side = right_of(here) * half_width;
  const DVec3 sill = here.eye - upright * below_eye;
  const DVec3 lintel = here.eye + upright * above_eye;
  return {sill - side, sill + side, lintel + side, lintel - side};
}

bool Portal::is_crossed(const DVec3& from, const DVec3& to) const {
  const double before = glm::dot(from - here.eye, here.ahead);
  const double after = glm::dot(to - here.eye, here.ahead);
  if ((before < 0) == (after < 0)) return false;
  const DVec3 at = glm::mix(from, to, before / (before - after)) - here.eye;
  return std::abs(glm::dot(at, right_of(here))) <= half_width && at.y >= -below_eye && at.y <= above_eye;
}

DVec3 Portal::turned(const DVec3& direction) const {
  return there.ahead * glm::dot(direction, here.ahead) + right_of(there) * glm::dot(direction, right_of(here)) +
         upright * direction.y;
}

}  // namespace talus
