#pragma once

#include <map>
#include <vector>

#include "physics/dynamics/body.hpp"

namespace talus {

/// Owns the bodies, and knows which are awake and which are near each other.
class BodySet {
 public:
  explicit BodySet(World& world) : world_(world) {}

  /// Adds `volume` to the world as an awake body. `velocity` is that of its centre of mass.
  Body& add(Volume volume, const Vec3& velocity, const Vec3& spin);
  /// Removes it with its volume, and wakes what it touched.
  void remove(Body& body);
  /// Wakes it, and keeps within the limits of speed.
  void set_motion(Body& body, const Vec3& velocity, const Vec3& spin);
  /// After its voxels changed.
  void reshape(Body& body);

  Body* find(VolumeId id);
  const std::map<VolumeId, Body>& all() const { return bodies_; }
  /// Bodies that wake are appended; `sort_awake` restores the order of ids.
  const std::vector<Body*>& awake() const { return awake_; }
  void sort_awake();

  /// The bodies whose bounds overlap `bounds`, by ascending id.
  std::vector<Body*> near(const DBox& bounds) const;

  /// Wakes a body and all that it touches, directly or through others.
  void wake(Body& body);
  /// Stops the awake bodies whose slots are marked.
  void put_to_sleep(const std::vector<bool>& by_slot);
  /// After its place or velocity changed: finds the neighbours that it can reach in the next tick.
  void update_neighbours(Body& body);

 private:
  void wake_touching(const Body& body);

  World& world_;
  std::map<VolumeId, Body> bodies_;
  std::vector<Body*> awake_;
  BoundsTree tree_;
};

}  // namespace talus
