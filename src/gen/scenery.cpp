#include "talus/gen/detail/scenery.hpp"

#include <algorithm>
#include <cmath>

namespace talus::gen {

std::vector<ScenicSpot> scenic_spots(const Level& level, const DVec3& centre, double radius, double step,
                                     std::size_t most) {
  constexpr int view = 4;  // Steps.
  const int reach = static_cast<int>(radius / step);
  const int side = 2 * (reach + view) + 1;
  std::vector<DVec3> points(static_cast<std::size_t>(side) * side);
  for (int i = 0; i < side * side; ++i)
    points[i] = centre + DVec3(IVec3(i % side - side / 2, 0, i / side - side / 2)) * step;
  const std::vector<float> heights = level.grounds(points);
  const double sea = level.sea_level() ? level.water_levels().front() : -1e9;

  std::vector<ScenicSpot> spots;
  for (int i = 0; i < side * side; ++i) {
    if (glm::distance(points[i], centre) > std::min(radius, (reach + 0.5) * step)) continue;
    ScenicSpot spot{.at = {points[i].x, heights[i], points[i].z}, .look = {0, 0, -1}};
    int lower = 0;
    for (int z = -view; z <= view; ++z) {
      for (int x = -view; x <= view; ++x) {
        const float fall = heights[i] - heights[i + z * side + x];
        if (std::abs(x) + std::abs(z) == 1) spot.slope += std::abs(fall) / static_cast<float>(4 * step);
        lower += fall > 0 ? 1 : 0;
        if (fall <= spot.relief) continue;
        spot.relief = fall;
        spot.look = glm::normalize(Vec3(x, 0, z));
      }
    }
    // Half way up a cliff, the cliff hides half the view.
    const float openness = static_cast<float>(lower) / ((2 * view + 1) * (2 * view + 1) - 1);
    spot.score = (spot.relief * (1 + spot.slope) + 0.1F * std::max(heights[i], 0.0F)) * openness * openness * openness;
    if (spot.relief > 0 && heights[i] >= sea) spots.push_back(spot);
  }
  std::ranges::stable_sort(spots, std::greater(), &ScenicSpot::score);

  std::vector<ScenicSpot> apart;
  for (const ScenicSpot& spot : spots) {
    const auto is_near = [&](const ScenicSpot& better) {
      return glm::length((better.at - spot.at) * DVec3(1, 0, 1)) < view * step;
    };
    if (apart.size() < most && std::ranges::none_of(apart, is_near)) apart.push_back(spot);
  }
  return apart;
}

}  // namespace talus::gen
