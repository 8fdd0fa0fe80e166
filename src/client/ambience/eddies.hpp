#pragma once

#include <span>
#include <unordered_map>

#include "client/ambience/bursts.hpp"
#include "talus/core/coordinates.hpp"
#include "talus/render/ambience.hpp"

namespace talus {

/// How fluids move at their surface, and the foam that lingers where they did.
class Eddies {
 public:
  static constexpr float lasting_seconds = 5;  ///< After which nothing is left of a disturbance.

  explicit Eddies(double voxel_size) : size_(Current::spacing * voxel_size) {}

  void advance(std::span<const Current> currents, float seconds);
  void splash(const Burst& burst);
  void describe(Ambience& ambience) const;

 private:
  Eddy& eddy_at(const DVec3& point);

  double size_;
  std::unordered_map<IVec3, Eddy, CellHash> cells_;  // At y = 0.
};

}  // namespace talus
