#pragma once

#include "talus/gen/registry.hpp"

// Ways over the ground, searched on a grid.
namespace talus::gen {

struct RoadRules {
  double step = 8;        ///< Metres between the grid's points.
  double corridor = 192;  ///< Metres by which the box around both ends is grown.
  double slope_penalty = 60;
};

/// The cheapest way between two points, with rounded corners. It starts and ends exactly at them.
std::vector<DVec3> find_road(const Ground& ground, const DVec3& from, const DVec3& to, const RoadRules& rules);

inline constexpr double river_step = 8;  ///< Metres.

/// The surface of the water that runs from a spring. It never rises. Empty if it would be too short.
std::vector<DVec3> trace_river(const Ground& ground, const DVec3& spring, int max_steps, double max_spill_rise);

}  // namespace talus::gen
