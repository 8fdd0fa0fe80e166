#pragma once

#include <memory>
#include <mutex>
#include <unordered_map>

#include "physics/shape/collider.hpp"
#include "talus/world/world.hpp"

namespace talus {

/// A collider for some chunks of the terrain, with a nearby origin so that floats suffice.
struct TerrainPatch {
  IVec3 origin{0};  ///< Chunks.
  Collider collider;
  std::vector<IVec3> chunks;  ///< Those that it covers, distinct and in CellOrder.
  std::uint64_t digest = 0;   ///< Of its origin and boxes.
};

/// Makes patches, generating the terrain on demand and sharing each chunk's boxes for as long as a patch uses them.
class TerrainColliders {
 public:
  explicit TerrainColliders(const World& world) : world_(world) {}

  /// Makes a patch's collider that of its chunks as they are now. Several threads may call it at once.
  void update(TerrainPatch& patch);

  /// After the terrain was replaced by an earlier one.
  void forget() { shared_.clear(); }

 private:
  std::shared_ptr<const ChunkCollider> collider_of(const IVec3& position);

  const World& world_;
  std::mutex mutex_;
  std::unordered_map<IVec3, std::weak_ptr<const ChunkCollider>, CellHash> shared_;
  std::size_t purge_at_ = 0;
};

}  // namespace talus
