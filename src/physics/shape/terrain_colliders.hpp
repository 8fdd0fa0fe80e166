#pragma once

#include <memory>
#include <span>
#include <unordered_map>

#include "physics/shape/collider.hpp"
#include "talus/world/world.hpp"

namespace talus {

/// A collider for some chunks of the terrain, with a nearby origin so that floats suffice.
struct TerrainPatch {
  IVec3 origin{0};  ///< Chunks.
  Collider collider;
};

/// Makes patches, generating the terrain on demand and sharing each chunk's boxes for as long as a patch uses them.
class TerrainColliders {
 public:
  explicit TerrainColliders(const World& world) : world_(world) {}

  /// Makes `patch` cover `chunks`, which are distinct and in CellOrder. Returns whether it changed.
  bool update(TerrainPatch& patch, std::span<const IVec3> chunks);

 private:
  std::shared_ptr<const ChunkCollider> collider_of(const IVec3& position);

  const World& world_;
  std::unordered_map<IVec3, std::weak_ptr<const ChunkCollider>, CellHash> shared_;
  std::size_t purge_at_ = 0;
};

}  // namespace talus
