#pragma once

#include "talus/core/math.hpp"

namespace talus {

/// The circle that the sun goes round in a day.
struct SunPath {
  /// Off the grid's axes, so that the three visible faces of a cube are lit differently.
  Vec3 noon{0.5888F, 0.6787F, 0.4391F};

  /// The one that has the sun in a unit direction at a time of day, or as nearly as the hour allows.
  static SunPath through(const Vec3& sun, double hours);
  Vec3 west() const;
};

/// The light at one time of day. Colours are linear RGB, and include the exposure.
struct Daylight {
  Vec3 sun;        ///< The unit direction towards the sun, which may be below the horizon. The moon is opposite.
  Vec3 light;      ///< Towards what casts the shadows: the sun, or at night the moon.
  Vec3 direct;     ///< On a surface that faces `light`.
  Vec3 on_clouds;  ///< The same high up, where the sun sets later.
  Vec3 zenith;
  Vec3 middle_sky;
  Vec3 horizon;      ///< Under the sun,
  Vec3 far_horizon;  ///< and opposite.
  Vec3 ambient;      ///< From the whole sky, on a surface that faces up.
  Quat stars;        ///< Takes a direction to its place among them.
};

/// The sun rises at 6, culminates at 12 (on the usual path about 43° high towards +x and +z), and sets at 18.
Daylight daylight_at(double hours, const SunPath& path = {});

}  // namespace talus
