#pragma once

#include <vector>

#include "physics/collision/box_queue.hpp"
#include "physics/collision/near_boxes.hpp"

namespace talus {

/// A point at which two colliders touch or nearly do, in A's grid and in voxels.
struct SurfaceContact {
  Float4 on_a;
  Float4 normal;  ///< From A to B.
  float separation;
};

/// The pairs of boxes of two colliders, in a queue that has been collided.
struct QueuedColliders {
  std::array<const Collider*, 2> seamed;  ///< Null for one that has no seams.
  std::size_t first;
  std::size_t end;
  Float4 escape;  ///< The unit direction in which B should go when it is too deep in A to tell.
};

/// Queues the pairs of boxes that may meet in the coming tick.
void queue_near_boxes(const Collider& a, const Collider& b, const RelativeMotion& motion, NearBoxes& scratch,
                      BoxQueue& queue);

/// Adds the contacts between the true surfaces of two colliders: the faces where a collider's own boxes meet give
/// none, so nothing catches on a seam.
void find_surface_contacts(const BoxQueue& queue, const QueuedColliders& colliders,
                           std::vector<SurfaceContact>& contacts);

}  // namespace talus
