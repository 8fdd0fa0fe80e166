#pragma once

#include <vector>

#include "physics/collision/box_contact.hpp"
#include "physics/shape/collider.hpp"

namespace talus {

/// A point at which two colliders touch or nearly do, in A's grid and in voxels.
struct SurfaceContact {
  Vec3 on_a;
  Vec3 normal;  ///< From A to B.
  float separation;
};

struct ColliderPair {
  const Collider& a;
  const Collider& b;
  RelativeRotation rotation;
  Vec3 translation;  ///< B's origin in A's grid.
  Vec3 motion;       ///< Of B's centre in the coming tick.
  float margin;      ///< Points further apart than this are left out.
  Vec3 escape;       ///< The unit direction in which B should go when it is too deep in A to tell.
};

/// Replaces `contacts` with those between the true surfaces of two colliders: the faces where a collider's own boxes
/// meet give none, so nothing catches on a seam.
void find_surface_contacts(const ColliderPair& pair, std::vector<SurfaceContact>& contacts);

}  // namespace talus
