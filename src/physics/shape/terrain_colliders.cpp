#include "physics/shape/terrain_colliders.hpp"

namespace talus {

void TerrainColliders::update(TerrainPatch& patch) {
  std::vector<Collider::Part> parts;
  std::vector<IVec3> open;
  for (const IVec3& position : patch.chunks) {
    if (auto shape = collider_of(position)) {
      parts.push_back({position, std::move(shape)});
    } else {
      open.push_back(position);
    }
  }
  patch.origin = parts.empty() ? IVec3(0) : parts[0].position;
  patch.digest = 0;
  for (Collider::Part& part : parts) {
    patch.digest = hash_cell(patch.digest + part.shape->digest, part.position);
    part.position -= patch.origin;
  }
  for (IVec3& position : open) position -= patch.origin;
  patch.collider = Collider(std::move(parts));
  // The far side of a chunk that a body is buried in must not look like a way out.
  patch.collider.enclose(std::move(open));
}

std::shared_ptr<const ChunkCollider> TerrainColliders::collider_of(const IVec3& position) {
  const EditedChunkRef* edit = world_.edited_chunks().find(position);
  const ChunkRef edited = edit != nullptr ? (*edit)->chunk() : nullptr;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = shared_.find(position);
    auto shape = found != shared_.end() ? found->second.lock() : nullptr;
    // Flowing water and fire replace a chunk many times a second and leave its solids as they are.
    if (shape && (edited == nullptr || edited == shape->chunk || edited->solid() == shape->solid)) return shape;
  }
  ChunkRef chunk = world_.chunk(terrain_id, position);
  if (chunk->empty() || !chunk->solid().any()) return nullptr;
  auto shape = std::make_shared<const ChunkCollider>(std::move(chunk));

  const std::scoped_lock lock(mutex_);
  if (shared_.size() >= purge_at_) {
    std::erase_if(shared_, [](const auto& entry) { return entry.second.expired(); });
    purge_at_ = 2 * shared_.size() + 256;
  }
  shared_[position] = shape;
  return shape;
}

}  // namespace talus
