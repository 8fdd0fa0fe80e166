#pragma once

#include <span>
#include <unordered_map>
#include <vector>

#include "client/view/mesh_queue.hpp"
#include "talus/client/third_person_camera.hpp"
#include "talus/host/snapshot.hpp"

namespace talus {

/// The meshes of one world's bodies.
class BodyMeshes {
 public:
  BodyMeshes(MeshStore& store, MeshQueue& queue, double voxel_size);
  ~BodyMeshes();
  BodyMeshes(const BodyMeshes&) = delete;
  BodyMeshes& operator=(const BodyMeshes&) = delete;

  /// Starts to mesh what differs in `bodies`. No body comes, goes or changes shape until `commit_change`.
  void begin_change(std::span<const BodySnapshot> bodies, std::shared_ptr<const Palette> palette, bool comparable);
  std::size_t unfinished_jobs() const;
  /// False if some meshes found no room; those chunks are not drawn.
  bool commit_change();

  /// A body that is not among `bodies` stays where it was.
  void move(std::span<const BodySnapshot> bodies, double fraction);

 private:
  struct Body {
    MeshStore::GridId grid = 0;
    std::shared_ptr<const ChunkMap> chunks;
    std::unordered_map<IVec3, MeshStore::MeshId, CellHash> meshes;
    bool exists = true;  // After the uncommitted change.
  };

  void remesh(VolumeId id, const ChunkMap& earlier, const std::shared_ptr<const ChunkMap>& chunks, bool comparable);
  void release(const Body& body);

  MeshStore& store_;
  MeshQueue& queue_;
  double voxel_size_;
  std::shared_ptr<const Palette> palette_;
  std::unordered_map<VolumeId, Body> bodies_;
  std::vector<std::pair<VolumeId, std::shared_ptr<MeshJob>>> jobs_;
};

}  // namespace talus
