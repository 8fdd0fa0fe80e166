#pragma once

#include <memory>
#include <vector>

#include "physics/dynamics/body_set.hpp"
#include "physics/dynamics/touch.hpp"

namespace talus {

class JobSystem;

/// Brings every awake body's contacts up to date, and wakes the sleepers that they touch.
class ContactFinder {
 public:
  ContactFinder(const World& world, BodySet& bodies, TerrainColliders& terrain, JobSystem& jobs)
      : world_(world), bodies_(bodies), terrain_(terrain), jobs_(jobs) {}

  /// The solid voxels of a chunk changed.
  void terrain_changed(const IVec3& chunk);

  /// Returns the manifolds by run of the partition, and leaves the awake bodies sorted.
  std::span<RunTouches> find();

  /// Loading needs the bodies to be restored first.
  void visit(StateVisitor& visitor);

 private:
  /// What one thread works with.
  struct alignas(64) Desk {
    NarrowPhase narrow_phase;
    std::vector<Contact*> pairs;
    std::vector<Body*> disturbed;
  };

  void wake_disturbed();
  void collide_with_sleepers(std::span<Body* const> bodies, Desk& desk) const;
  void collide(const Partition::Run& run, Desk& desk, RunTouches& found) const;
  void list_pairs(Body& body, std::vector<Contact*>& pairs) const;
  bool is_current(const Ground& ground) const;
  void update_ground(Body& body) const;
  void build_ground(Ground& ground) const;

  const World& world_;
  BodySet& bodies_;
  TerrainColliders& terrain_;
  JobSystem& jobs_;
  std::uint64_t terrain_revision_ = 0;
  std::vector<IVec3> changed_chunks_;  // Since the revision before; in CellOrder during a search.
  std::vector<Desk> desks_;
  std::vector<RunTouches> touches_;  // Only grows.
};

}  // namespace talus
