#pragma once

#include <deque>
#include <map>
#include <span>
#include <vector>

#include "physics/dynamics/body.hpp"
#include "physics/dynamics/partition.hpp"

namespace talus {

class JobSystem;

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
  /// N·s, at a point in the world.
  void apply_impulse(Body& body, const DVec3& point, const Vec3& impulse);
  /// After its voxels or its volume's pose changed.
  void reshape(Body& body);

  Body* find(VolumeId id);
  const std::map<VolumeId, Body>& all() const { return bodies_; }
  /// Bodies that wake are appended; `sort_awake` puts them in the order of the partition and numbers the slots.
  const std::vector<Body*>& awake() const { return awake_; }
  void sort_awake();
  /// As of the last `sort_awake`.
  const Partition& partition() const { return partition_; }
  /// Has the partition follow the bodies to where they are now.
  void update_homes();

  /// The bodies whose bounds overlap `bounds`, by ascending id.
  std::vector<Body*> near(const DBox& bounds) const;

  /// Wakes a body and all that it touches or is jointed to, directly or through others.
  void wake(Body& body);
  /// Stops the awake bodies whose slots are marked.
  void put_to_sleep(const std::vector<bool>& by_slot);

  /// Gives bodies that have strayed new boxes and neighbours.
  void update_neighbours(std::span<Body* const> strayed, JobSystem& jobs);

  /// Loading needs the world's volumes to be restored first.
  void visit(StateVisitor& visitor);

 private:
  Body& adopt(Volume& volume);
  void update_neighbours(Body& body);
  void loosen(Body& body);
  void find_new_neighbours(const Body& body, std::vector<Body*>& found) const;
  void relink(Body& body, std::span<Body* const> found);
  void link(Body& a, Body& b);
  void unlink_other_side(const Body& body, const Body::Neighbour& neighbour);
  void visit_contacts(Body& body, StateVisitor& visitor);
  void enter_loaded(bool with_contacts);

  World& world_;
  std::map<VolumeId, Body> bodies_;
  std::vector<Body*> awake_;
  bool awake_sorted_ = true;
  Partition partition_;
  BoundsTree tree_;
  std::deque<Contact> contacts_;
  std::vector<Contact*> spare_contacts_;
  std::vector<std::vector<Body*>> found_;
};

}  // namespace talus
