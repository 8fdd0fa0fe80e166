#pragma once

#include <map>
#include <span>
#include <vector>

#include "physics/dynamics/dynamics.hpp"

namespace talus {

/// Fuses. A primed voxel carries the tick at which it goes off as its condition, so it keeps it in whatever body it
/// ends up; this only remembers where to look.
class Explosives {
 public:
  static constexpr int slow_fuse = 60;  ///< Ticks, after a hit.
  static constexpr int quick_fuse = 9;  ///< After a blast.

  explicit Explosives(Dynamics& dynamics) : dynamics_(dynamics) {}

  /// Primes the explosives among `voxels` and all that are connected to them, and takes explosives out of `voxels`.
  void prime(VolumeId volume, const IVec3& position, Mask& voxels, int fuse);

  void notice(std::span<const Change> changes);
  /// Sets off the charges that are due.
  void step();
  void visit(StateVisitor& visitor);

 private:
  struct Place {
    VolumeId volume = terrain_id;
    IVec3 chunk{0};
  };
  using Charge = std::map<IVec3, Mask, CellOrder>;

  /// The voxels of a chunk whose palette entries pass `test`.
  template <class Test>
  Mask voxels_where(VolumeId volume, const IVec3& position, const Test& test) const;
  Charge connected_charge(VolumeId volume, const IVec3& position, const Mask& seeds) const;
  void explode(VolumeId volume, const Charge& charge);

  Dynamics& dynamics_;
  std::vector<Place> lit_;  // In the order of priming.
};

}  // namespace talus
