#include "physics/dynamics/rest.hpp"

#include <algorithm>

namespace talus {
namespace {

constexpr float still_drift = 0.012F;     // Metres, of any point.
constexpr double lingering_drift = 0.04;  // Metres, of the centre.
constexpr float propped_speed = 0.3F;     // m/s, of any point.
constexpr float unsteady_speed = 0.025F;
constexpr float rocking_speed = 1;
constexpr float trembling_spin = 0.03F;  // rad/s.

// A tick counts twice for a propped body, which so sleeps after half a second.
constexpr int stillness_for_sleep = ticks_per_second;
// Whatever has not tipped by then only trembles.
constexpr int lingering_for_sleep = 2 * ticks_per_second;

}  // namespace

void Rest::update(const BodyFrame& frame, Footing footing) {
  const float speed = frame.travel() * ticks_per_second;
  const float most_speed = footing == Footing::propped     ? propped_speed
                           : footing == Footing::kinematic ? 0
                                                           : unsteady_speed;
  if (stillness_ > 0 && speed <= most_speed && frame.distance_from(still_at_, still_basis_) < still_drift) {
    stillness_ += footing == Footing::propped ? 2 : 1;
  } else {
    stillness_ = 1;
    still_at_ = frame.centre;
    still_basis_ = frame.basis;
  }

  const bool is_borne = footing == Footing::propped || footing == Footing::perched;
  watch_rocking(frame.spin, is_borne && speed < rocking_speed);
  if (is_borne && lingering_ticks_ > 0 && speed <= propped_speed &&
      glm::distance(frame.centre, lingering_at_) < lingering_drift) {
    ++lingering_ticks_;
  } else {
    lingering_ticks_ = 1;
    lingering_at_ = frame.centre;
  }
}

// What turns back is rocking. What topples never does, and must not be slowed.
void Rest::watch_rocking(const Vec3& spin, bool may_rock) {
  rocking_ticks_ = may_rock ? std::max(rocking_ticks_ - 1, 0) : 0;
  if (glm::length(spin) < trembling_spin) return;
  if (may_rock && glm::dot(spin, swing_) < 0) rocking_ticks_ = ticks_per_second / 2;
  swing_ = spin;
}

bool Rest::may_sleep() const { return stillness_ >= stillness_for_sleep || lingering_ticks_ >= lingering_for_sleep; }

}  // namespace talus
