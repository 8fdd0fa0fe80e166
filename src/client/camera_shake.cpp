#include "talus/client/camera_shake.hpp"

#include <cmath>

namespace talus {

Viewpoint CameraShake::shaken(const Viewpoint& view, double elapsed, double metres) {
  constexpr double recovery = 1.4;  // A second.
  constexpr double roll_for_a_metre = 0.04;
  const double strength = metres * trauma_ * trauma_;
  trauma_ = std::max(trauma_ - recovery * elapsed, 0.0);
  time_ += elapsed;
  const auto tremor = [&](double rate) {
    return 0.6 * std::sin(rate * time_) + 0.4 * std::sin(1.73 * rate * time_ + 1);
  };
  return {view.position + DMat3(camera_axes(view)) * DVec3(tremor(47), tremor(59), 0) * strength, view.look,
          view.roll + static_cast<float>(tremor(37) * strength * roll_for_a_metre)};
}

}  // namespace talus
