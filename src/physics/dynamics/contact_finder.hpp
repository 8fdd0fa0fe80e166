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

  void terrain_changed() { ++terrain_revision_; }

  /// Returns the manifolds, in an order that depends only on the bodies' ids, and leaves the awake bodies sorted.
  std::span<Touch> find();

  /// Loading needs the bodies to be restored first.
  void visit(StateVisitor& visitor);

 private:
  /// The work and the findings of a run of bodies.
  struct alignas(64) Batch {
    NarrowPhase narrow_phase;
    std::vector<Touch> touches;
    std::vector<Body*> disturbed;
  };

  void collide(Body& body, Batch& batch) const;
  void update_ground(Body& body) const;
  void build_ground(Ground& ground) const;

  const World& world_;
  BodySet& bodies_;
  TerrainColliders& terrain_;
  JobSystem& jobs_;
  std::uint64_t terrain_revision_ = 0;
  std::vector<Batch> batches_;
  std::vector<Touch> touches_;
};

}  // namespace talus
