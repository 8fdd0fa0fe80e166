#include "talus/core/jobs.hpp"

#include <algorithm>
#include <atomic>
#include <bit>  // Before Taskflow, which needs it under Emscripten.
#include <taskflow/taskflow.hpp>
#include <thread>

namespace talus {
namespace {

// Shared with the helpers, which may start only after the loop has returned and then find nothing to take.
struct Loop {
  const std::function<void(std::size_t, std::size_t)>* work = nullptr;
  std::size_t count = 0;
  std::size_t grain = 1;
  std::atomic<std::size_t> next = 0;
  std::atomic<std::size_t> done = 0;

  void take_pieces() {
    for (std::size_t begin = next.fetch_add(grain); begin < count; begin = next.fetch_add(grain)) {
      const std::size_t end = std::min(count, begin + grain);
      (*work)(begin, end);
      done += end - begin;
    }
  }
};

}  // namespace

struct JobSystem::Workers {
  explicit Workers(int count) : executor(count) {}
  tf::Executor executor;
};

JobSystem::JobSystem(int threads)
    : threads_(threads > 0 ? threads : std::max(2, static_cast<int>(std::thread::hardware_concurrency()))) {
  if (threads_ > 1) workers_ = std::make_unique<Workers>(threads_ - 1);
}

JobSystem::~JobSystem() = default;

void JobSystem::parallel_for(std::size_t count, std::size_t grain,
                             const std::function<void(std::size_t, std::size_t)>& work) {
  if (count == 0) return;
  if (!workers_ || count <= grain) {
    work(0, count);
    return;
  }
  const auto loop = std::make_shared<Loop>();
  loop->work = &work;
  loop->count = count;
  loop->grain = grain;
  const std::size_t helpers = std::min<std::size_t>(threads_ - 1, (count - 1) / grain);
  for (std::size_t i = 0; i < helpers; ++i) submit([loop] { loop->take_pieces(); });
  loop->take_pieces();
  while (loop->done < count) std::this_thread::yield();
}

void JobSystem::submit(std::function<void()> job) {
  if (workers_) {
    workers_->executor.silent_async(std::move(job));
  } else {
    job();
  }
}

}  // namespace talus
