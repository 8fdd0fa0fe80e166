#include "gen/plan/routes.hpp"

#include <algorithm>
#include <numbers>
#include <queue>
#include <unordered_map>
#include <unordered_set>

namespace talus::gen {
namespace {

constexpr std::array<IVec2, 8> eight_ways{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};

constexpr float shoreline = 0.5F;  // Metres. Roads shun ground that is no higher.
constexpr double wet_cost = 25;
constexpr float river_mouth = 0.4F;  // Metres. Rivers end on ground that is no higher.
constexpr double freeboard = 0.35;   // Metres from the ground down to a river's water.
constexpr std::size_t min_river_points = 6;
constexpr std::size_t max_spill_search = 1500;  // Points.

std::uint64_t packed(const IVec2& point) {
  return std::uint64_t{static_cast<std::uint32_t>(point.x)} << 32 | static_cast<std::uint32_t>(point.y);
}
IVec2 unpacked(std::uint64_t key) { return {static_cast<std::int32_t>(key >> 32), static_cast<std::int32_t>(key)}; }

// The ground at the points of a grid, sampled a tile at a time.
class HeightGrid {
 public:
  HeightGrid(const Ground& ground, double step) : ground_(ground), step_(step) {}

  IVec2 nearest(const DVec3& point) const { return IVec2(glm::floor(DVec2(point.x, point.z) / step_ + 0.5)); }
  DVec3 position(const IVec2& point) { return {point.x * step_, at(point), point.y * step_}; }

  float at(const IVec2& point) {
    const IVec2 tile = point >> tile_shift;
    if (recent_ == nullptr || tile != recent_tile_) {
      std::vector<float>& heights = tiles_[packed(tile)];
      if (heights.empty()) {
        std::array<DVec3, tile_points> points;  // NOLINT(cppcoreguidelines-pro-type-member-init)
        for (int i = 0; i < tile_points; ++i)
          points[i] = DVec3(IVec3(tile.x * tile_edge + i % tile_edge, 0, tile.y * tile_edge + i / tile_edge)) * step_;
        heights = ground_.heights(points);
      }
      recent_ = heights.data();
      recent_tile_ = tile;
    }
    return recent_[(point.y & (tile_edge - 1)) * tile_edge + (point.x & (tile_edge - 1))];
  }

 private:
  static constexpr int tile_shift = 3;
  static constexpr int tile_edge = 1 << tile_shift;
  static constexpr int tile_points = tile_edge * tile_edge;

  const Ground& ground_;
  double step_;
  std::unordered_map<std::uint64_t, std::vector<float>> tiles_;
  const float* recent_ = nullptr;
  IVec2 recent_tile_{0};
};

// Cheapest first. The second member differs between entries, so there are no ties.
template <class Key>
using Frontier = std::priority_queue<std::pair<float, Key>, std::vector<std::pair<float, Key>>, std::greater<>>;

// Chaikin's corner cutting, which keeps both ends.
std::vector<DVec3> cut_corners(const std::vector<DVec3>& line) {
  std::vector<DVec3> result{line.front()};
  for (std::size_t i = 0; i + 1 < line.size(); ++i) {
    const DVec3 along = line[i + 1] - line[i];
    if (i > 0) result.push_back(line[i] + along * 0.25);
    if (i + 2 < line.size()) result.push_back(line[i] + along * 0.75);
  }
  result.push_back(line.back());
  return result;
}

// The way from a pit to the nearest lower ground over the lowest rim, without the pit. Empty if there is none.
std::vector<IVec2> find_spill(HeightGrid& grid, const IVec2& pit, float floor, float highest,
                              const std::unordered_set<std::uint64_t>& behind) {
  std::unordered_map<std::uint64_t, IVec2> came_from{{packed(pit), pit}};
  Frontier<std::uint64_t> frontier;
  frontier.emplace(floor, packed(pit));
  while (!frontier.empty() && came_from.size() < max_spill_search) {
    const IVec2 here = unpacked(frontier.top().second);
    frontier.pop();
    if (grid.at(here) < floor) {
      std::vector<IVec2> way;
      for (IVec2 point = here; point != pit; point = came_from.at(packed(point))) way.push_back(point);
      std::ranges::reverse(way);
      return way;
    }
    for (const IVec2& side : eight_ways) {
      const IVec2 next = here + side;
      const float height = grid.at(next);
      if (height <= highest && !behind.contains(packed(next)) && came_from.try_emplace(packed(next), here).second)
        frontier.emplace(height, packed(next));
    }
  }
  return {};
}

}  // namespace

std::vector<DVec3> find_road(const Ground& ground, const DVec3& from, const DVec3& to, const RoadRules& rules) {
  HeightGrid grid(ground, rules.step);
  const IVec2 start = grid.nearest(from);
  const IVec2 goal = grid.nearest(to);
  const int margin = static_cast<int>(rules.corridor / rules.step);
  const IVec2 low = glm::min(start, goal) - margin;
  const IVec2 size = glm::max(start, goal) + margin + 1 - low;
  const auto index_of = [&](const IVec2& point) { return (point.y - low.y) * size.x + point.x - low.x; };

  struct Visit {
    float cost = std::numeric_limits<float>::infinity();
    std::uint8_t way = 0;
    bool settled = false;
  };
  std::vector<Visit> visits(static_cast<std::size_t>(size.x) * size.y);
  Frontier<int> frontier;
  visits[index_of(start)].cost = 0;
  frontier.emplace(0.0F, index_of(start));
  while (!visits[index_of(goal)].settled) {
    const int index = frontier.top().second;
    frontier.pop();
    if (std::exchange(visits[index].settled, true)) continue;
    const IVec2 here = low + IVec2(index % size.x, index / size.x);
    const float height = grid.at(here);
    for (std::uint8_t way = 0; way < std::uint8_t{eight_ways.size()}; ++way) {
      const IVec2 next = here + eight_ways[way];
      if (next.x < low.x || next.y < low.y || next.x >= low.x + size.x || next.y >= low.y + size.y) continue;
      Visit& visit = visits[index_of(next)];
      if (visit.settled) continue;
      const double length = way < 4 ? rules.step : rules.step * std::numbers::sqrt2;
      const float next_height = grid.at(next);
      const double slope = (next_height - height) / length;
      const double effort =
          length * (1 + rules.slope_penalty * slope * slope) * (next_height <= shoreline ? wet_cost : 1);
      const auto cost = static_cast<float>(visits[index].cost + effort);
      if (cost >= visit.cost) continue;
      visit = {cost, way};
      frontier.emplace(cost + static_cast<float>(glm::length(DVec2(goal - next)) * rules.step), index_of(next));
    }
  }

  std::vector<DVec3> road{to};
  for (IVec2 point = goal; point != start;) {
    point -= eight_ways[visits[index_of(point)].way];
    if (point != start) road.push_back(grid.position(point));
  }
  road.push_back(from);
  std::ranges::reverse(road);
  return cut_corners(cut_corners(road));
}

std::vector<DVec3> trace_river(const Ground& ground, const DVec3& spring, int max_steps, double max_spill_rise) {
  HeightGrid grid(ground, river_step);
  std::vector<IVec2> points{grid.nearest(spring)};
  std::unordered_set<std::uint64_t> behind{packed(points[0])};
  while (std::ssize(points) <= max_steps && grid.at(points.back()) > river_mouth) {
    const IVec2 here = points.back();
    const float height = grid.at(here);
    const IVec2 lowest =
        here + std::ranges::min(eight_ways, {}, [&](const IVec2& side) { return grid.at(here + side); });
    const std::vector<IVec2> way =
        grid.at(lowest) < height ? std::vector{lowest}
                                 : find_spill(grid, here, height, height + static_cast<float>(max_spill_rise), behind);
    if (way.empty() || std::ssize(points) + std::ssize(way) > max_steps + 1) break;
    for (const IVec2& point : way) behind.insert(packed(points.emplace_back(point)));
  }
  if (points.size() < min_river_points) return {};

  std::vector<DVec3> surface;
  surface.reserve(points.size());
  double level = std::numeric_limits<double>::infinity();
  for (const IVec2& point : points) {
    DVec3 position = grid.position(point);
    // The last step may be under the sea, which is taken to stand at 0.
    position.y = level = std::min(level, std::max(position.y - freeboard, 0.0));
    surface.push_back(position);
  }
  return cut_corners(surface);
}

}  // namespace talus::gen
