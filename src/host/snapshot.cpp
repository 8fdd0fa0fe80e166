#include "talus/host/snapshot.hpp"

#include <algorithm>

namespace talus {

const ChunkRef& SnapshotTerrain::chunk(const IVec3& position) {
  if (chunk_ == nullptr || position != position_) {
    position_ = position;
    const EditedChunkRef* edited = world_.edited->find(position_);
    chunk_ = edited != nullptr ? (*edited)->chunk() : world_.generated->chunk(position_);
  }
  return chunk_;
}

const BodySnapshot* find_body(const Snapshot& world, VolumeId id) {
  const auto found =
      std::ranges::lower_bound(world.bodies, id, {}, [](const BodySnapshot& body) { return body.volume.id; });
  return found != world.bodies.end() && found->volume.id == id ? &*found : nullptr;
}

Pose interpolated_pose(const BodySnapshot& body, double fraction) {
  const Pose& from = body.previous;
  const Pose& to = body.volume.pose;
  // Exactly, so that a body at rest keeps its cached shadow.
  if (fraction >= 1 || (from.position == to.position && from.rotation == to.rotation)) return to;
  Pose pose{.rotation = glm::slerp(from.rotation, to.rotation, static_cast<float>(fraction))};
  const DVec3 centre = glm::mix(from.to_world(body.local_centre), to.to_world(body.local_centre), fraction);
  pose.position = centre - pose.basis() * body.local_centre;
  return pose;
}

}  // namespace talus
