#include "client/view/mesh_queue.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>

#include "talus/core/jobs.hpp"

namespace talus {

struct MeshQueue::Shared : std::enable_shared_from_this<Shared> {
  explicit Shared(JobSystem& system) : jobs(system), workers(system.threads() - 1) {}

  std::shared_ptr<QueuedJob> take() {
    const std::scoped_lock lock(mutex);
    for (auto& line : lines) {
      while (!line.empty()) {
        std::shared_ptr<QueuedJob> job = line.front().lock();
        line.pop_front();
        if (job) return job;
      }
    }
    return nullptr;
  }

  bool run_one() {
    const std::shared_ptr<QueuedJob> job = take();
    if (!job) return false;
    std::exchange(job->work, nullptr)();
    job->done = true;
    return true;
  }

  // With the mutex held.
  void employ_worker() {
    if (employed == workers || std::ranges::all_of(lines, [](const auto& line) { return line.empty(); })) return;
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
  std::array<std::deque<std::weak_ptr<QueuedJob>>, 3> lines;  // By priority.
  int employed = 0;
};

MeshQueue::MeshQueue(JobSystem& jobs) : shared_(std::make_shared<Shared>(jobs)) {}

MeshQueue::~MeshQueue() {
  const std::scoped_lock lock(shared_->mutex);
  for (auto& line : shared_->lines) line.clear();
}

void MeshQueue::enqueue(Priority priority, const std::shared_ptr<QueuedJob>& job) {
  const std::scoped_lock lock(shared_->mutex);
  shared_->lines[static_cast<std::size_t>(priority)].push_back(job);
  shared_->employ_worker();
}

bool MeshQueue::help() { return shared_->run_one(); }

int MeshQueue::workers() const { return shared_->workers; }

}  // namespace talus
