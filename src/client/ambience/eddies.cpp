#include "client/ambience/eddies.hpp"

#include <algorithm>
#include <cmath>

namespace talus {
namespace {

// Seconds in which each follows its cause by all but 1/e.
constexpr float velocity_lag = 0.3F;
constexpr float foam_rise = 0.2F;
constexpr float foam_fall = 1.4F;
// m/s.
constexpr float first_foam_speed = 0.3F;
constexpr float full_foam_speed = 2.6F;

}  // namespace

Eddy& Eddies::eddy_at(const DVec3& point) {
  const IVec3 cell = voxel_at({point.x, 0, point.z}, size_);
  return cells_.try_emplace(cell, Eddy{{cell.x, cell.z}}).first->second;
}

void Eddies::advance(std::span<const Current> currents, float seconds) {
  const auto share = [&](float lag) { return 1 - std::exp(-seconds / lag); };
  const float turning = share(velocity_lag);
  const float rising = share(foam_rise);
  const float falling = share(foam_fall);
  for (auto& [cell, eddy] : cells_) {
    eddy.velocity *= 1 - turning;
    eddy.foam *= 1 - falling;
  }
  for (const Current& current : currents) {
    Eddy& eddy = eddy_at(current.at);
    eddy.velocity += current.velocity * turning;
    const float foam = glm::smoothstep(first_foam_speed, full_foam_speed, glm::length(current.velocity));
    eddy.foam += std::max(foam - eddy.foam, 0.0F) * rising;
  }
  std::erase_if(cells_, [](const auto& entry) {
    return entry.second.foam < 0.03F && glm::length(entry.second.velocity) < 0.02F;
  });
}

void Eddies::splash(const Burst& burst) {
  const double radius = std::min(0.6 * burst.size, 3.0) + 0.06 * std::min(burst.speed, 10.0F);
  // In cells much wider than the splash, its foam is spread thin.
  const float strength = std::min(burst.speed / 3, 1.0F) * static_cast<float>(std::min(2 * radius / size_, 1.0));
  const int reach = static_cast<int>(std::lround(radius / size_));
  for_each_cell({{-reach, 0, -reach}, {reach + 1, 1, reach + 1}}, [&](const IVec3& step) {
    const DVec3 offset = DVec3(step) * size_;
    const auto near = static_cast<float>(1.3 - glm::length(offset) / radius);
    if (near <= 0) return;
    Eddy& eddy = eddy_at(burst.at + offset);
    eddy.foam = std::max(eddy.foam, std::min(near, 1.0F) * strength);
  });
}

void Eddies::describe(Ambience& ambience) const {
  ambience.eddy_size = size_;
  for (const auto& [cell, eddy] : cells_) ambience.eddies.push_back(eddy);
}

}  // namespace talus
