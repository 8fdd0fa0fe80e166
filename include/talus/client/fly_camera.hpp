#pragma once

#include "talus/client/first_person_camera.hpp"

namespace talus {

/// Moves a camera freely, through anything, at a speed that can range from a stroll to crossing a continent.
class FlyCamera {
 public:
  static constexpr double slowest = 0.5;  ///< m/s.
  static constexpr double fastest = 20'000;

  explicit FlyCamera(double speed = 30) { set_speed(speed); }

  double speed() const { return speed_; }
  void set_speed(double speed) { speed_ = glm::clamp(speed, slowest, fastest); }
  /// By steps of a wheel.
  void change_speed(int steps);

  /// `way` is how much to go right, up and along the look; up to its full speed is used.
  void fly(FirstPersonCamera& camera, const Vec3& way, double seconds) const;

 private:
  double speed_ = 0;
};

}  // namespace talus
