#include "client/ambience/firelight.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace talus {
namespace {

constexpr double finest_group = 2;  // Metres across,
constexpr double fine_range = 16;   // up to this far from the eye.
constexpr float lamp_radius = 0.3F;
constexpr int most_doublings = 6;
constexpr Vec3 firelight_color(1, 0.36F, 0.07F);

struct FlameGroup {
  DVec3 moment{0};
  double area = 0;
};

// By the doublings of its size, and its cell.
using FlameGroups = std::map<std::tuple<int, int, int, int>, FlameGroup>;

FlameGroups group_flames(std::span<const Flame> flames, const DVec3& eye, int doublings) {
  FlameGroups groups;
  for (const Flame& flame : flames) {
    const int level = std::max(doublings, std::ilogb(glm::distance(flame.at, eye) / fine_range + 1));
    const IVec3 cell = voxel_at(flame.at, std::ldexp(finest_group, level));
    FlameGroup& group = groups[{level, cell.x, cell.y, cell.z}];
    group.moment += flame.at * double{flame.area};
    group.area += flame.area;
  }
  return groups;
}

}  // namespace

std::vector<Lamp> firelight(std::span<const Flame> flames, const DVec3& eye, std::size_t count, double time) {
  FlameGroups groups = group_flames(flames, eye, 0);
  for (int doublings = 1; groups.size() > count && doublings <= most_doublings; ++doublings) {
    groups = group_flames(flames, eye, doublings);
  }
  std::vector<Lamp> lamps;
  for (const auto& [key, group] : groups) {
    if (lamps.size() == count || group.area <= 0) continue;
    const auto [level, x, y, z] = key;
    const double phase = 100.0 * unit_float(hash_cell(level, {x, y, z}));
    const double flicker = 1 + 0.1 * std::sin(11 * time + phase) + 0.07 * std::sin(23.7 * time + 2 * phase);
    const double breadth = std::sqrt(std::sqrt(group.area));
    const double reach = 2 + 6.5 * breadth + std::ldexp(0.5, level);
    // Neighbours overlap, so the more lamps there are, the weaker is each.
    const double strength = 9 * breadth / std::sqrt(std::sqrt(static_cast<double>(groups.size())) + 1);
    lamps.push_back({group.moment / group.area + DVec3(0, 0.25 + 0.3 * breadth, 0),
                     firelight_color * static_cast<float>(strength * flicker), static_cast<float>(reach), lamp_radius});
  }
  return lamps;
}

}  // namespace talus
