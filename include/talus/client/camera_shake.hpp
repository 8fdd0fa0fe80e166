#pragma once

#include "talus/core/math.hpp"

namespace talus {

/// Shakes a camera by the square of its trauma, so that small knocks barely show and large ones add up.
class CameraShake {
 public:
  /// Trauma is at most 1, and that wears off in 0.7 s.
  void add(double trauma) { trauma_ = glm::min(trauma_ + trauma, 1.0); }
  /// `elapsed` is the seconds since the last call. At full trauma the camera strays by up to `metres`, and rolls
  /// by 2.3° for each.
  Viewpoint shaken(const Viewpoint& view, double elapsed, double metres = 0.7);

 private:
  double trauma_ = 0;
  double time_ = 0;
};

}  // namespace talus
