#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "talus/physics/physics.hpp"
#include "talus/physics/player.hpp"
#include "talus/world/system.hpp"
#include "talus/world/world.hpp"

namespace talus {

class JobSystem;

/// One world and the systems that act on it. Its state after any number of ticks depends only on the world that it
/// began with and the calls that it was given. Calls that can fail check their input first and then change nothing.
class Simulation {
 public:
  /// `jobs` must outlive it.
  Simulation(WorldDescription description, JobSystem& jobs);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  const World& world() const { return world_; }
  const Physics& physics() const { return physics_; }
  Physics& physics() { return physics_; }
  Player& player() { return player_; }
  std::uint64_t tick() const { return tick_; }

  /// Adds a game's own system, stepped after those before it. It hears of every change to a voxel.
  void add_system(std::unique_ptr<System> system);

  /// Advances 1/60 s.
  void step();

  /// Sets terrain voxels and returns how many changed. Nothing detaches.
  Result<std::int64_t> fill(const Shape& shape, Voxel voxel);
  /// Removes voxels, except fluids, from the terrain and from bodies. What loses its support becomes bodies.
  Result<Destruction> carve(const Shape& shape);
  /// As `carve`, for a beam up to 1 km long and 4 m in radius, however large its bounding box.
  Result<Destruction> cut_beam(const Capsule& beam);
  /// As `carve`, for exactly the voxel that a ray hit.
  Destruction dig(const RayHit& hit);
  Result<Destruction> blast(const Blast& blast);
  Result<VolumeId> add_body(const BodyOptions& options);
  /// Removes every sleeping body and returns how many.
  std::size_t clear_sleeping_bodies();

  /// The first solid voxel of the terrain or of a body. `direction` is a unit vector.
  std::optional<RayHit> raycast(const DVec3& from, const DVec3& direction, double range) const;

  void visit(StateVisitor& visitor) const;

 private:
  Destruction finish(Destruction destruction);
  void publish_changes();

  World world_;
  Physics physics_;
  Player player_;
  std::vector<System*> systems_;  // In the order of stepping.
  std::vector<std::unique_ptr<System>> added_systems_;
  std::uint64_t tick_ = 0;
};

}  // namespace talus
