#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "talus/render/detail/mesh_store.hpp"

namespace talus {

class JobSystem;
struct NetPlan;

struct MeshedChunk {
  IVec3 position;
  ChunkQuads quads;
  std::shared_ptr<const NetPlan> net;
};

/// Letting go of a job that has not started cancels it.
struct QueuedJob {
  std::function<void()> work;
  std::atomic<bool> done = false;
};

template <class Value>
struct JobFor : QueuedJob {
  Value result;  ///< Read it only when `done`.
};

using MeshJob = JobFor<std::vector<MeshedChunk>>;

/// Feeds mesh jobs to the workers one at a time, so that edits overtake streaming and other work gets its turn.
class MeshQueue {
 public:
  enum class Priority { edit, streaming, scenery };

  explicit MeshQueue(JobSystem& jobs);
  ~MeshQueue();
  MeshQueue(const MeshQueue&) = delete;
  MeshQueue& operator=(const MeshQueue&) = delete;

  template <class Work>
  auto add(Priority priority, Work work) {
    auto job = std::make_shared<JobFor<decltype(work())>>();
    job->work = [&result = job->result, work = std::move(work)] { result = work(); };
    enqueue(priority, job);
    return job;
  }
  /// Runs the next job on this thread. False if none is waiting.
  bool help();
  int workers() const;

 private:
  struct Shared;
  void enqueue(Priority priority, const std::shared_ptr<QueuedJob>& job);

  std::shared_ptr<Shared> shared_;  // Workers may hold it for longer.
};

}  // namespace talus
