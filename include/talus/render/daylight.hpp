#pragma once

#include "talus/core/math.hpp"

namespace talus {

/// The light at one time of day. Colours are linear RGB, and include the exposure.
struct Daylight {
  Vec3 sun;     ///< The unit direction towards the sun, which may be below the horizon.
  Vec3 light;   ///< Towards what casts the shadows: the sun, or at night the moon.
  Vec3 direct;  ///< On a surface that faces `light`.
  Vec3 zenith;
  Vec3 horizon;
  Vec3 ambient;  ///< From the whole sky, on a surface that faces up.
};

/// The sun rises at 6, culminates at 12 about 43° high towards +x and +z, and sets at 18.
Daylight daylight_at(double hours);

}  // namespace talus
