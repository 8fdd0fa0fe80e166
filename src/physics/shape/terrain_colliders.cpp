#include "physics/shape/terrain_colliders.hpp"

namespace talus {

bool TerrainColliders::update(TerrainPatch& patch, std::span<const IVec3> chunks) {
  std::vector<Collider::Part> parts;
  std::vector<IVec3> open;
  for (const IVec3& position : chunks) {
    if (auto shape = collider_of(position)) {
      parts.push_back({position, std::move(shape)});
    } else {
      open.push_back(position);
    }
  }
  const IVec3 origin = parts.empty() ? IVec3(0) : parts[0].position;
  for (Collider::Part& part : parts) part.position -= origin;
  for (IVec3& position : open) position -= origin;
  // A chunk that was forgotten and generated again counts as the same: its collider is, so streaming has no effect.
  const bool changed = origin != patch.origin || parts != patch.collider.parts();
  if (changed) patch = {origin, Collider(std::move(parts))};
  // The far side of a chunk that a body is buried in must not look like a way out.
  patch.collider.enclose(std::move(open));
  return changed;
}

std::shared_ptr<const ChunkCollider> TerrainColliders::collider_of(const IVec3& position) {
  const ChunkRef* edited = world_.edited_chunks().find(position);
  if (const auto found = shared_.find(position); found != shared_.end()) {
    auto shape = found->second.lock();
    if (shape && (edited == nullptr || *edited == shape->chunk)) return shape;
  }
  ChunkRef chunk = world_.chunk(terrain_id, position);
  if (chunk->empty() || !chunk->solid().any()) return nullptr;
  if (shared_.size() >= purge_at_) {
    std::erase_if(shared_, [](const auto& entry) { return entry.second.expired(); });
    purge_at_ = 2 * shared_.size() + 256;
  }
  auto shape = std::make_shared<const ChunkCollider>(std::move(chunk));
  shared_[position] = shape;
  return shape;
}

}  // namespace talus
