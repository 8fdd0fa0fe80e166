#pragma once

#include <memory>
#include <vector>

#include "physics/collision/bounds_tree.hpp"
#include "physics/collision/narrow_phase.hpp"
#include "physics/dynamics/rest.hpp"
#include "physics/shape/body_shape.hpp"
#include "physics/shape/terrain_colliders.hpp"
#include "talus/core/detail/prefetch.hpp"
#include "talus/physics/states.hpp"

namespace talus {

struct Body;

/// Two bodies whose broad-phase boxes overlap, or a body and the terrain.
struct Contact {
  Body* a = nullptr;  ///< The larger, or null for the terrain.
  Body* b = nullptr;
  ContactState state;

  const BodyFrame& frame_a() const;
};

/// The terrain that a body can reach for now.
struct Ground {
  DVec3 chosen_at{0};  ///< Where the body was when the patch was chosen.
  Mat3 chosen_basis{1};
  float reach = 0;  ///< Metres around the body there that the patch covers.
  std::uint64_t revision = 0;
  bool is_empty = true;  ///< The patch has nothing solid.
  BodyFrame frame;
  Contact contact;
  TerrainPatch patch;
};

/// What other bodies read of one comes first, in as few cache lines as it fits.
struct alignas(64) Body {
  struct Neighbour {
    VolumeId id;
    Body* body;
    Contact* contact;
    bool may_touch = true;  ///< If not, the contact has no manifolds and need not be read.
  };

  Bounds<float> reach;  ///< Holds it however it turns in the coming tick; metres from `frame.centre`.
  BodyFrame frame;
  int slot = 0;  ///< Its place among the awake bodies, from 1, during a tick.
  bool asleep = false;
  bool may_be_near_sleeper = true;  ///< If not, no neighbour is asleep.
  BodyTraits traits;
  VolumeId id = 0;

  Quat rotation{1, 0, 0, 0};
  float mass = 0;
  float solver_mass = 0;  ///< At least `mass`: see load_scaling.hpp.
  float burden = 0;
  Mat3 inverse_inertia{0};  ///< In its own axes.
  Rest rest;
  bool bears_load = false;  ///< Something pressed on it in the last tick.
  bool diverged = false;    ///< The solver found no motion for it in the last tick, and left it where it was.
  Vec3 force{0};            ///< For the coming tick only.
  Vec3 torque{0};

  std::vector<Neighbour> neighbours;  ///< By ascending id.
  std::vector<VolumeId> jointed;      ///< The bodies that joints join it to; once for each joint.
  std::vector<VolumeId> passes;       ///< Those of them that it does not collide with.
  IBox loose_bounds;                  ///< In the broad phase.
  BoundsTree::Leaf leaf = -1;
  IVec3 home{0};  ///< Where it lately was: see Partition.

  Volume* volume = nullptr;
  Pose previous;
  DVec3 local_centre{0};  ///< Of mass, in the volume's frame.
  Ground ground;
  BodyShape shape;

  /// What the solver reads and writes.
  void prefetch_motion() const { prefetch_between(this, &ground); }
  /// What the search for contacts does.
  void prefetch_surroundings() const {
    prefetch_between(this, &rotation);
    prefetch_between(&neighbours, &loose_bounds);
    prefetch_between(&ground, &ground.patch);
  }

  /// Around a box of its collider, in the world.
  DBox bounds_of(const Box& box, double voxel_size) const;
  DBox bounds(double voxel_size) const { return bounds_of(frame.bounds, voxel_size); }
  /// `reach` in the world, and stretched over `ticks` at its present velocity.
  DBox swept(float ticks) const;
  /// Whether its reach has left its broad-phase box.
  bool has_strayed() const { return !loose_bounds.contains(BoundsTree::quantise(swept(1))); }
  float inverse_mass() const { return traits.kinematic ? 0 : 1 / mass; }
  Mat3 world_inverse_inertia() const {
    return traits.kinematic ? Mat3(0) : frame.basis * inverse_inertia * glm::transpose(frame.basis);
  }

  /// Within `max_body_speed` and `max_body_spin`.
  void set_motion(const Vec3& velocity, const Vec3& spin);
  /// Derives shape and mass from the volume again. Its voxels stay where they are and keep their velocities.
  void reshape(const World& world);
  /// Moves it by a translation and a rotation vector (radians), and its volume with it.
  void advance(const Vec3& translation, const Vec3& turn);
  void update_reach(double voxel_size);
  /// All but its contacts and its ground.
  void visit(StateVisitor& visitor);
};

inline const BodyFrame& Contact::frame_a() const { return a != nullptr ? a->frame : b->ground.frame; }

/// `rotation` followed by a turn about a rotation vector of up to a radian or so.
Quat turned_by(const Quat& rotation, const Vec3& turn);

}  // namespace talus
