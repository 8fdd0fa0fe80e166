#include "physics/shape/terrain_colliders.hpp"

namespace talus {

bool TerrainColliders::update(TerrainPatch& patch, std::span<const IVec3> chunks) {
  std::vector<Collider::Part> parts;
  IVec3 origin(0);
  for (const IVec3& position : chunks) {
    auto shape = collider_of(position);
    if (!shape) continue;
    if (parts.empty()) origin = position;
    parts.push_back({position - origin, std::move(shape)});
  }
  // A chunk that was forgotten and generated again counts as the same: its collider is, so streaming has no effect.
  if (origin == patch.origin && parts == patch.collider.parts()) return false;
  patch = {origin, Collider(std::move(parts))};
  return true;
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
