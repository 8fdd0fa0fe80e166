#pragma once

#include <unordered_map>

#include "talus/host/snapshot.hpp"
#include "talus/render/ambience.hpp"

namespace talus {

/// A snapshot's terrain, for many questions about places near each other.
class Surroundings {
 public:
  /// `world` must outlive it.
  explicit Surroundings(const Snapshot& world) : world_(world) {}

  const Palette& palette() const { return *world_.palette; }
  double voxel_size() const { return world_.voxel_size; }

  bool is_solid_at(const DVec3& point) { return is_solid_cell(voxel_at(point, voxel_size())); }
  /// Whether a point is under the surface of a fluid.
  bool is_wet_at(const DVec3& point);
  /// Whether a point meets no solid as it moves `distance` metres along an axis.
  bool is_clear(const DVec3& from, int axis, double distance);
  /// The first solid voxel within `depth` metres under a point, and the height of its top.
  std::optional<std::pair<Voxel, double>> ground_under(const DVec3& point, double depth);
  std::optional<Submersion> submersion_at(const DVec3& eye);

 private:
  const Chunk& chunk_holding(const IVec3& cell);
  bool is_solid_cell(const IVec3& cell) { return chunk_holding(cell).solid().test(within_chunk(cell)); }
  /// Air if it holds none.
  Voxel fluid_in(const IVec3& cell);

  const Snapshot& world_;
  std::unordered_map<IVec3, ChunkRef, CellHash> chunks_;
  IVec3 last_position_{0};
  const Chunk* last_ = nullptr;
};

}  // namespace talus
