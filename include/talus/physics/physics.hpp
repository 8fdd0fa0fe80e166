#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "talus/physics/states.hpp"
#include "talus/world/world.hpp"

namespace talus {

class JobSystem;

/// A solid box of the terrain or of a body, for a character to collide with.
struct Obstacle {
  VolumeId volume = terrain_id;
  DVec3 centre{0};
  DVec3 half{0};
  DMat3 basis{1};
};

/// Rigid bodies, and the destruction that makes them. It trusts its arguments: Simulation checks them.
class Physics final : public System {
 public:
  /// Both must outlive it.
  Physics(World& world, JobSystem& jobs);
  ~Physics() override;

  std::string_view name() const override { return "physics"; }
  int version() const override { return 1; }
  void step() override;
  void notice(std::span<const Change> changes) override;
  void visit(StateVisitor& visitor) const override;

  const PhysicsSettings& settings() const;
  /// New gravity or friction wakes every body.
  void configure(const PhysicsSettings& settings);

  Result<VolumeId> add_body(const BodyOptions& options);
  Destruction carve(const Shape& shape);
  Destruction remove_voxel(VolumeId volume, const IVec3& cell);
  Destruction blast(const Blast& blast);
  std::size_t remove_sleeping_bodies();
  /// `impulse` is N·s, at a point in the world. Does nothing if there is no such body.
  void apply_impulse(VolumeId body, const DVec3& point, const Vec3& impulse);

  std::size_t body_count() const;
  std::size_t awake_count() const;
  std::optional<BodyState> body(VolumeId id) const;
  /// By ascending id.
  std::vector<BodyState> bodies() const;
  /// The deepest overlap at any contact, metres.
  double deepest_penetration() const;

  /// The solid boxes that may overlap `bounds`.
  std::vector<Obstacle> obstacles(const DBox& bounds);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace talus
