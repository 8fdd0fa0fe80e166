#pragma once

#include <functional>
#include <memory>
#include <span>

#include "talus/core/error.hpp"

namespace talus {

/// The default sound device, which plays for as long as this lives.
class Speakers {
 public:
  /// Is asked for the next samples, left and right in turn, on a thread of the device's.
  using Supply = std::function<void(std::span<float> stereo)>;

  /// Fails, with the reason, where there is no sound device.
  static Result<std::unique_ptr<Speakers>> open(int samples_per_second, Supply supply);

  virtual ~Speakers() = default;
};

}  // namespace talus
