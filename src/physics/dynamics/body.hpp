#pragma once

#include <memory>
#include <vector>

#include "physics/collision/bounds_tree.hpp"
#include "physics/collision/narrow_phase.hpp"
#include "physics/shape/body_shape.hpp"
#include "physics/shape/terrain_colliders.hpp"

namespace talus {

struct Body;

/// Two bodies whose broad-phase boxes overlap, or a body and the terrain.
struct Contact {
  Body* a = nullptr;  ///< The larger, or null for the terrain.
  Body* b = nullptr;
  ContactState state;
  std::uint64_t updated_tick = 0;

  const BodyFrame& frame_a() const;
};

/// The terrain that a body can reach for now.
struct Ground {
  TerrainPatch patch;
  BodyFrame frame;
  BodyFrame body_frame;  ///< Where the body was when the patch was chosen.
  float reach = 0;       ///< Metres around the body there that the patch covers.
  std::uint64_t revision = 0;
  Contact contact;
};

struct Body {
  struct Neighbour {
    VolumeId id;
    Body* body;
    std::shared_ptr<Contact> contact;
  };

  VolumeId id = 0;
  BodyFrame frame;
  Quat rotation{1, 0, 0, 0};
  float mass = 0;
  float solver_mass = 0;    ///< At least `mass`: see load_scaling.hpp.
  Mat3 inverse_inertia{0};  ///< In its own axes.
  bool asleep = false;
  int quiet_ticks = 0;
  int slot = 0;  ///< Its place among the awake bodies, during a tick.

  std::vector<Neighbour> neighbours;  ///< By ascending id.
  IBox loose_bounds;                  ///< In the broad phase.
  BoundsTree::Leaf leaf = -1;

  Volume* volume = nullptr;
  Pose previous;
  BodyShape shape;
  Ground ground;

  /// Around a box of its collider, in the world.
  DBox bounds_of(const Box& box, double voxel_size) const;
  DBox bounds(double voxel_size) const { return bounds_of(shape.collider().tree().root().box, voxel_size); }
  Mat3 world_inverse_inertia() const { return frame.basis * inverse_inertia * glm::transpose(frame.basis); }
  Vec3 velocity_at(const DVec3& point) const {
    return frame.velocity + glm::cross(frame.spin, Vec3(point - frame.centre));
  }

  /// Within `max_body_speed` and `max_body_spin`.
  void set_motion(const Vec3& velocity, const Vec3& spin);
  /// Derives shape and mass from the volume again. Its voxels stay where they are and keep their velocities.
  void reshape(const World& world);
  /// Moves it by a translation and a rotation vector (radians), and its volume with it.
  void advance(const Vec3& translation, const Vec3& turn);
};

inline const BodyFrame& Contact::frame_a() const { return a != nullptr ? a->frame : b->ground.frame; }

}  // namespace talus
