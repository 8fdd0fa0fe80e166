#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "talus/physics/events.hpp"
#include "talus/physics/states.hpp"
#include "talus/world/world.hpp"

namespace talus {

class JobSystem;
struct BodyRecord;
struct Dynamics;
struct JointRecord;

/// A solid box of the terrain or of a body, for a character to collide with.
struct Obstacle {
  VolumeId volume = terrain_id;
  DVec3 centre{0};
  DVec3 half{0};
  DMat3 basis{1};
};

/// A push that lasts. Its directions stay as they are in the world; its point moves with the body.
struct Thrust {
  Vec3 force{0};            ///< N.
  std::optional<DVec3> at;  ///< In the world, now. The centre of mass without it.
  Vec3 torque{0};           ///< N·m.
  int ticks = 1;
};

/// The connected pieces of the solid voxels. Fails if one is too large for a body, or there are over 20,000.
Result<std::vector<ChunkMap>> split_into_bodies(const ChunkMap& voxels);

/// Rigid bodies and their joints. Calls fail for an id that does not exist or a number that is not finite, and wake the
/// bodies that they affect. Simulation::add_body makes one.
class Physics final : public System {
 public:
  /// All three must outlive it.
  Physics(World& world, JobSystem& jobs, Events& events);
  ~Physics() override;

  std::string_view name() const override { return "physics"; }
  int version() const override { return 1; }
  void step() override;
  void notice(std::span<const Change> changes) override;
  void visit(StateVisitor& visitor) override;

  const PhysicsSettings& settings() const;
  /// New gravity or friction wakes every body. It is for a Simulation with no Host, whose settings would overwrite it.
  Result<> configure(const PhysicsSettings& settings);

  Result<> remove_body(VolumeId id);
  /// Returns how many.
  std::size_t remove_sleeping_bodies();

  /// N·s, at a point in the world or else at the centre of mass.
  Result<> apply_impulse(VolumeId id, const Vec3& impulse, const std::optional<DVec3>& at = {});
  Result<> apply_thrust(VolumeId id, const Thrust& thrust);
  /// A force and torque about the centre of mass for the coming tick, such as buoyancy, under which a body may fall
  /// asleep. It wakes nothing, and a sleeping body ignores it.
  Result<> bear(VolumeId id, const Vec3& force, const Vec3& torque);
  Result<> wake(VolumeId id);
  Result<> set_motion(VolumeId id, const Vec3& velocity, const Vec3& spin);
  /// Puts its centre of mass at `position`, at once. To sweep things aside, give a kinematic body a velocity instead.
  Result<> set_pose(VolumeId id, const DVec3& position, const Quat& rotation);
  Result<> set_traits(VolumeId id, const BodyTraits& traits);

  Result<JointId> add_joint(const JointOptions& options);
  Result<> remove_joint(JointId id);
  Result<> set_motor(JointId id, const Motor& motor);
  /// Moves the end of a joint that is on the terrain, as a hand that drags a body would.
  Result<> move_anchor(JointId id, const DVec3& anchor);
  /// Returns the segments, from the `from` end.
  Result<std::vector<VolumeId>> add_rope(const RopeOptions& options);

  std::size_t body_count() const;
  std::size_t awake_count() const;
  std::optional<BodyState> body(VolumeId id) const;
  /// By ascending id, as are the next two.
  std::vector<BodyState> bodies() const;
  std::vector<JointState> joints() const;
  /// Ascending.
  std::vector<VolumeId> awake_bodies() const;
  /// The bodies whose bounding boxes overlap `bounds`.
  std::vector<VolumeId> bodies_near(const DBox& bounds) const;
  /// The deepest overlap at any contact, metres.
  double deepest_penetration() const;
  /// The solid boxes that may overlap `bounds`.
  std::vector<Obstacle> obstacles(const DBox& bounds);

 private:
  friend class Actors;
  friend class Breaker;
  friend class ChangeTracker;
  friend class History;
  friend class Simulation;

  Result<VolumeId> add_body(const BodyOptions& options);
  /// One of `split_into_bodies`, at rest where the terrain's grid has it.
  VolumeId add_piece(const ChunkMap& voxels);

  /// These four are for undo. By ascending id, as is the next.
  std::vector<BodyRecord> body_records() const;
  std::vector<JointRecord> joint_records() const;
  /// Gives a body its recorded voxels, place and motion. One that is gone comes back under a new id, which is returned.
  VolumeId put_back(const BodyRecord& record);
  /// Does nothing if one of its bodies is gone.
  void put_back(const JointRecord& record);

  std::unique_ptr<Dynamics> dynamics_;
};

}  // namespace talus
