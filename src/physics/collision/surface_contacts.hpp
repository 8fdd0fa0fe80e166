#pragma once

#include <vector>

#include "physics/collision/near_boxes.hpp"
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
  const RelativeMotion& motion;
  Vec3 escape;  ///< The unit direction in which B should go when it is too deep in A to tell.
};

/// Adds the contacts between the true surfaces of two colliders: the faces where a collider's own boxes meet give
/// none, so nothing catches on a seam.
void find_surface_contacts(const ColliderPair& pair, NearBoxes& scratch, std::vector<SurfaceContact>& contacts);

/// The same for two colliders that are one box each, without reading them.
void find_box_contacts(const Box& a, const Box& b, const RelativeMotion& motion, std::vector<SurfaceContact>& contacts);

}  // namespace talus
