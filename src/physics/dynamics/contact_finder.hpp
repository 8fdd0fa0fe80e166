#pragma once

#include <vector>

#include "physics/dynamics/body_set.hpp"

namespace talus {

class JobSystem;

/// Brings every awake body's contacts up to date, and wakes the sleepers that they touch.
class ContactFinder {
 public:
  ContactFinder(const World& world, BodySet& bodies, TerrainColliders& terrain, JobSystem& jobs)
      : world_(world), bodies_(bodies), terrain_(terrain), jobs_(jobs) {}

  void terrain_changed() { ++terrain_revision_; }

  /// Returns the contacts that have manifolds, in an order that depends only on the bodies' ids, and leaves the awake
  /// bodies sorted.
  const std::vector<Contact*>& find();

 private:
  void update_ground(Body& body);
  void collide_pending();

  const World& world_;
  BodySet& bodies_;
  TerrainColliders& terrain_;
  JobSystem& jobs_;
  std::uint64_t tick_ = 0;
  std::uint64_t terrain_revision_ = 0;
  std::vector<IVec3> chunks_;
  std::vector<Contact*> pending_;
  std::vector<Contact*> active_;
};

}  // namespace talus
