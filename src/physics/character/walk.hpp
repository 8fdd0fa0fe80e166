#pragma once

#include <functional>
#include <optional>

#include "physics/character/swept_box.hpp"

namespace talus {

/// How far to the side a walker looks for the way round a corner, metres.
inline constexpr double corner_reach = 0.2;
/// How far under the feet a surface counts as ground, metres.
inline constexpr double ground_probe = 0.01;

struct Slide {
  DVec3 centre;
  std::optional<SweptBox::Hit> ground;  ///< A surface flat enough to stand on, if it met one.
  std::optional<SweptBox::Hit> wall;    ///< The first steeper one.
};

/// Moves as far as it can, sliding along what it hits.
Slide slide(const SweptBox& box, const DVec3& centre, const DVec3& motion);

/// The ground within `depth` straight below, with the centre lowered on to it.
Slide drop(const SweptBox& box, const DVec3& centre, double depth);

/// What a character tries to do in a tick.
struct Stride {
  DVec3 level;  ///< Metres, as are the others.
  double rise;
  bool on_foot;  ///< It steps up ledges and down them, and edges round corners that it only clips.
  double step_height;

  /// How far from where it starts an obstacle can matter.
  DVec3 reach() const;
};

/// Returns where it is after the level part, and after all.
std::pair<Slide, Slide> take_stride(const SweptBox& box, const DVec3& centre, const Stride& stride);

struct Escape {
  DVec3 centre;
  bool free;  ///< From deep underground that takes several tries.
  bool rose;
};

/// Moves a box aside out of a slight overlap, or else upwards. `around` gives it the obstacles within a reach.
Escape escape(const std::function<SweptBox(const DVec3& centre, const DVec3& reach)>& around, const DVec3& centre);

}  // namespace talus
