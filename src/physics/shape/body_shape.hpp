#pragma once

#include <vector>

#include "physics/shape/collider.hpp"
#include "talus/world/chunk_map.hpp"

namespace talus {

struct MassProperties {
  std::int64_t voxels = 0;
  double mass = 0;   ///< kg.
  DVec3 centre{0};   ///< Metres, in the volume's frame.
  DMat3 inertia{0};  ///< kg·m², about the centre.
};

/// What physics derives from a body's voxels, kept by chunk so that an edit recomputes only the chunks it changed.
class BodyShape {
 public:
  void update(std::shared_ptr<const ChunkMap> chunks, const Palette& palette, double voxel_size);

  const Collider& collider() const { return collider_; }
  const MassProperties& mass() const { return mass_; }

 private:
  /// Sums over a chunk's voxel centres p (voxels, from the chunk's origin) with densities w.
  struct Moments {
    int voxels = 0;
    double weight = 0;  ///< Σ w.
    DVec3 first{0};     ///< Σ w·p.
    DMat3 second{0};    ///< Σ w·p·pᵀ.
  };

  static Moments moments_of(const Chunk& chunk, const Palette& palette);
  void rebuild(const ChunkMap& chunks, const Palette& palette);
  void sum_moments(double voxel_size);

  std::shared_ptr<const ChunkMap> chunks_;
  Collider collider_;
  std::vector<Moments> moments_;  // One for each of the collider's parts.
  MassProperties mass_;
};

}  // namespace talus
