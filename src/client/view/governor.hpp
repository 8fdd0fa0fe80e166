#pragma once

#include <cstddef>
#include <vector>

namespace talus {

/// How much a window asks of a software adapter.
struct Effort {
  double pixels = 640 * 360;
  double ring_scale = 1;
};

/// Chooses the effort that keeps a software adapter near 15 frames a second.
class Governor {
 public:
  Governor();

  Effort effort() const;
  /// Takes the GPU time of each frame.
  void record(double frame_ms);

 private:
  std::size_t rung_;
  std::vector<double> recent_ms_;
};

}  // namespace talus
