#pragma once

#include "talus/gen/level.hpp"

namespace talus::gen {

/// A place on the ground with a view.
struct ScenicSpot {
  DVec3 at{0};
  Vec3 look{0};      ///< Level, towards where the ground falls furthest.
  float relief = 0;  ///< Metres by which it stands over the lowest ground nearby.
  float slope = 0;   ///< Of the ground around it, as rise over run.
  float score = 0;
};

/// Ranks the summits of a grid with a `step` in metres, best first: high, steep places win. None is under water or
/// beyond `radius`, and a level with no ground has none.
std::vector<ScenicSpot> scenic_spots(const Level& level, const DVec3& centre, double radius, double step,
                                     std::size_t most = 16);

}  // namespace talus::gen
