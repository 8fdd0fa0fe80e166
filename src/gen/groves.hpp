#pragma once

#include "gen/level_file.hpp"
#include "gen/slot_cache.hpp"

namespace talus::gen {

/// Refuses groves whose prefabs are too large for their cells.
Result<> check_groves(const Level& level);

/// Where a level's groves put their prefabs. That depends on the seed and the cell, and not on the voxel size.
class Groves {
 public:
  /// `level` must outlive this.
  explicit Groves(const Level& level);

  /// The instances that may reach the rectangle from `low` to `high` (x and z, metres). Any two are in the same order
  /// whatever the rectangle.
  std::vector<Instance> near(const DVec2& low, const DVec2& high, double voxel_size) const;

 private:
  std::vector<Instance> plant_tile(const Grove& grove, const IVec2& tile) const;

  const Level& level_;
  std::vector<double> reaches_;  // For each grove, in metres.
  SlotCache<std::vector<Instance>> tiles_;
};

/// Whether any part of `instance` may be within `margin` of the rectangle.
bool reaches(const Instance& instance, const DVec2& low, const DVec2& high, double margin);

}  // namespace talus::gen
