#pragma once

#include <map>
#include <span>

#include "talus/physics/physics.hpp"
#include "talus/sim/revision.hpp"

namespace talus {

/// A revision with its measures.
struct WayBack {
  Revision revision;
  std::size_t bytes = 0;
  std::int64_t voxels = 0;  ///< In the terrain, and in bodies that exist before and after.
  std::int64_t loose = 0;   ///< In the bodies that it removes or brings back.
};

/// Watches a world from some moment on, and works out the revision that leads back to it.
class ChangeTracker {
 public:
  /// Starts now. Both must outlive it.
  ChangeTracker(const World& world, const Physics& physics)
      : world_(world), physics_(physics), bodies_(physics.body_records()), joints_(physics.joint_records()) {}

  void notice(std::span<const Change> changes);
  /// Of the terrain chunks that it keeps alive.
  std::size_t held_bytes() const { return held_bytes_; }

  WayBack way_back() const;

 private:
  void add_terrain(WayBack& way) const;
  void add_bodies(WayBack& way) const;
  void add_joints(WayBack& way) const;

  const World& world_;
  const Physics& physics_;
  std::map<IVec3, ChunkRef, CellOrder> chunks_;  // As they were, of those that were written since.
  std::size_t held_bytes_ = 0;
  std::vector<BodyRecord> bodies_;
  std::vector<JointRecord> joints_;
};

Mask mask_of_stamp(const Revision::Stamp& stamp);

}  // namespace talus
