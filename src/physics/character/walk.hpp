#pragma once

#include <optional>

#include "physics/character/swept_box.hpp"

namespace talus {

/// How far to the side a walker looks for the way round a corner, metres.
inline constexpr double corner_reach = 0.2;

struct Slide {
  DVec3 centre;
  std::optional<SweptBox::Hit> ground;  ///< A surface flat enough to stand on, if it met one.
  std::optional<SweptBox::Hit> wall;    ///< The first steeper one.
};

/// Moves as far as it can, sliding along what it hits.
Slide slide(const SweptBox& box, const DVec3& centre, const DVec3& motion);

/// Moves horizontally from the ground: slides, steps up ledges and edges round corners that it only clips.
Slide walk(const SweptBox& box, const DVec3& centre, const DVec3& motion);

/// The ground within `depth` straight below, with the centre lowered on to it.
Slide drop(const SweptBox& box, const DVec3& centre, double depth);

}  // namespace talus
