#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "talus/elements/elements.hpp"
#include "talus/physics/actors.hpp"
#include "talus/physics/detail/breaker.hpp"
#include "talus/physics/player.hpp"
#include "talus/sim/checkpoint.hpp"
#include "talus/sim/platformer.hpp"
#include "talus/sim/scenery.hpp"
#include "talus/sim/triggers.hpp"
#include "talus/sim/vehicles.hpp"

namespace talus {

class History;
class JobSystem;
struct VoxelModel;

struct PlaceOptions {
  DVec3 at{0};              ///< The least corner of the model's tight box. It goes to the nearest corner of a voxel.
  std::string material;     ///< Unless empty, every voxel's, whatever its colour.
  bool dynamic = false;     ///< Each connected piece is a body. Those of a part with a name always are.
  bool drop_loose = false;  ///< So is each piece that does not reach the model's lowest layer.
};

struct PlacedModel {
  std::int64_t voxels = 0;
  std::vector<std::vector<VolumeId>> bodies;  ///< By part.
  DBox bounds;
};

/// One world and the systems that act on it. Its state after any number of ticks depends only on the world that it
/// began with and the calls that it was given. Calls that can fail check their input first and then change nothing.
/// One thread at a time may use it, or any of its systems.
class Simulation {
 public:
  /// `jobs` must outlive it.
  Simulation(WorldDescription description, JobSystem& jobs);
  ~Simulation();
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  const World& world() const { return world_; }
  const Physics& physics() const { return physics_; }
  Physics& physics() { return physics_; }
  const Elements& elements() const { return elements_; }
  Elements& elements() { return elements_; }
  Player& player() { return player_; }
  Platformer& platformer() { return platformer_; }
  Actors& actors() { return actors_; }
  Vehicles& vehicles() { return vehicles_; }
  SceneryPieces& scenery() { return scenery_; }
  Triggers& triggers() { return triggers_; }
  History& history() { return *history_; }
  std::uint64_t tick() const { return tick_; }

  /// Adds a game's own system, stepped after those before it. It hears of every change to a voxel. Its name must be
  /// new: the engine's will never have a dot, so "mygame.score" is safe.
  void add_system(std::unique_ptr<System> system);

  /// The first system of that type, or null.
  template <class Wanted>
  Wanted* find_system() const {
    for (System* system : systems_) {
      if (auto* found = dynamic_cast<Wanted*>(system)) return found;
    }
    return nullptr;
  }

  /// Fluids, powders and fire go on around this point, which begins at the level's start, and around the player. It
  /// is an input of the ticks to come, and no part of the state.
  Result<> set_focus(const DVec3& camera);
  /// Where they are at work. It costs nothing while they rest.
  Activity activity() const { return elements_.activity(); }

  /// Advances 1/60 s. Returns what happened since the step before, which lasts until the next. Under a Host,
  /// call its `step` instead, or a recording misses the tick.
  const Events& step();
  /// What that will return, as far as it has happened. It is how a system hears of those before it.
  const Events& pending_events() const { return events_; }

  /// Sets terrain voxels and returns how many changed. Nothing detaches.
  Result<std::int64_t> fill(const Shape& shape, Voxel voxel);
  /// As `fill`, for only the voxels that are air.
  Result<std::int64_t> pour(const Shape& shape, Voxel voxel);
  /// Removes voxels, except fluids, from the terrain and from bodies. What loses its support becomes bodies.
  Result<Destruction> carve(const Shape& shape);
  /// As `carve`, for a beam up to 1 km long and 4 m in radius, however large its bounding box.
  Result<Destruction> cut_beam(const Capsule& beam);
  /// As `carve`, for exactly the voxel that a ray hit.
  Destruction dig(const RayHit& hit);
  Result<Destruction> blast(const Blast& blast);
  /// Wears voxels by `amount` over their strength; at 1 in all they crumble. Primes explosives.
  Result<Destruction> damage(const Shape& shape, double amount);
  /// Lights flammable voxels and primes explosives, in the terrain and in bodies. Returns how many.
  Result<std::int64_t> ignite(const Shape& shape);
  Result<VolumeId> add_body(const BodyOptions& options);
  /// One cell becomes one voxel. Empty cells leave the world as it is, and nothing detaches.
  Result<PlacedModel> place(const VoxelModel& model, const PlaceOptions& options);

  /// The first solid voxel of the terrain or of a body, within `range` metres. A `direction` of zero meets none.
  std::optional<RayHit> raycast(const DVec3& from, const DVec3& direction, double range) const;

  void hash(Hasher& hasher);
  Checkpoint checkpoint();
  /// Goes on from a checkpoint of a world with the same description, exactly as the simulation that made it did, and
  /// forgets what could be undone. A system that it lacks gets a blank visitor, and one that is not here is passed
  /// over. It fails for a system's state that is damaged or from a newer version.
  Result<> restore(const Checkpoint& checkpoint);
  /// Tells the systems of the changes to voxels that they have not yet heard of.
  void publish_changes();
  /// In the order of stepping.
  std::span<System* const> systems() const { return systems_; }

 private:
  void bathe_player();
  Destruction finish(Destruction destruction);
  Result<> load(const Checkpoint& checkpoint);

  World world_;
  Events events_;  // Since the last step.
  Events reported_;
  std::size_t explosions_felt_ = 0;
  Physics physics_;
  Breaker breaker_;
  std::unique_ptr<Mechanics> mechanics_;
  Elements elements_;
  DVec3 focus_;
  Player player_;
  Platformer platformer_{*this};
  Actors actors_{physics_};
  Vehicles vehicles_{*this};
  SceneryPieces scenery_;
  Triggers triggers_;
  std::unique_ptr<System> pending_;
  std::vector<System*> systems_;  // In the order of stepping.
  std::vector<std::unique_ptr<System>> added_systems_;
  std::unique_ptr<History> history_;
  std::uint64_t tick_ = 0;
};

}  // namespace talus
