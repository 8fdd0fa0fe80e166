#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "talus/render/mesh_store.hpp"

namespace talus {

class JobSystem;

struct MeshedChunk {
  IVec3 position;
  ChunkQuads quads;
};

/// Meshes a few chunks. Letting go of a job that has not started cancels it.
struct MeshJob {
  std::function<std::vector<MeshedChunk>()> work;
  std::vector<MeshedChunk> meshes;  ///< Read them only when `done`.
  std::atomic<bool> done = false;
};

/// Feeds mesh jobs to the workers one at a time, so that edits overtake streaming and other work gets its turn.
class MeshQueue {
 public:
  enum class Priority { edit, streaming };

  explicit MeshQueue(JobSystem& jobs);
  ~MeshQueue();
  MeshQueue(const MeshQueue&) = delete;
  MeshQueue& operator=(const MeshQueue&) = delete;

  std::shared_ptr<MeshJob> add(Priority priority, std::function<std::vector<MeshedChunk>()> work);
  /// Runs the next job on this thread. False if none is waiting.
  bool help();
  int workers() const;

 private:
  struct Shared;
  std::shared_ptr<Shared> shared_;  // Workers may hold it for longer.
};

}  // namespace talus
