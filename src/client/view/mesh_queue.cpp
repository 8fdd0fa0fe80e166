#include "client/view/mesh_queue.hpp"

#include <array>
#include <deque>
#include <mutex>

#include "talus/core/jobs.hpp"

namespace talus {

struct MeshQueue::Shared : std::enable_shared_from_this<Shared> {
  explicit Shared(JobSystem& system) : jobs(system), workers(system.threads() - 1) {}

  std::shared_ptr<MeshJob> take() {
    const std::scoped_lock lock(mutex);
    for (auto& line : lines) {
      while (!line.empty()) {
        std::shared_ptr<MeshJob> job = line.front().lock();
        line.pop_front();
        if (job) return job;
      }
    }
    return nullptr;
  }

  bool run_one() {
    const std::shared_ptr<MeshJob> job = take();
    if (!job) return false;
    job->meshes = std::exchange(job->work, nullptr)();
    job->done = true;
    return true;
  }

  // With the mutex held.
  void employ_worker() {
    if (employed == workers || (lines[0].empty() && lines[1].empty())) return;
    ++employed;
    jobs.submit([self = shared_from_this()] {
      self->run_one();
      const std::scoped_lock lock(self->mutex);
      --self->employed;
      self->employ_worker();
    });
  }

  JobSystem& jobs;
  const int workers;
  std::mutex mutex;
  std::array<std::deque<std::weak_ptr<MeshJob>>, 2> lines;  // By priority.
  int employed = 0;
};

MeshQueue::MeshQueue(JobSystem& jobs) : shared_(std::make_shared<Shared>(jobs)) {}

MeshQueue::~MeshQueue() {
  const std::scoped_lock lock(shared_->mutex);
  for (auto& line : shared_->lines) line.clear();
}

std::shared_ptr<MeshJob> MeshQueue::add(Priority priority, std::function<std::vector<MeshedChunk>()> work) {
  auto job = std::make_shared<MeshJob>();
  job->work = std::move(work);
  const std::scoped_lock lock(shared_->mutex);
  shared_->lines[static_cast<std::size_t>(priority)].push_back(job);
  shared_->employ_worker();
  return job;
}

bool MeshQueue::help() { return shared_->run_one(); }

int MeshQueue::workers() const { return shared_->workers; }

}  // namespace talus
