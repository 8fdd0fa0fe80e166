#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace talus {

/// The worker threads, shared by the simulation, streaming and meshing. Any thread may call any member.
class JobSystem {
 public:
  /// `threads` counts the caller, so 1 starts no worker. 0 means one a core, and at least 2.
  explicit JobSystem(int threads = 0);
  ~JobSystem();
  JobSystem(const JobSystem&) = delete;
  JobSystem& operator=(const JobSystem&) = delete;

  int threads() const { return threads_; }

  /// Calls `work(begin, end)` over [0, count) in pieces of `grain`, and returns when all are done. The caller takes
  /// part and never waits for a worker that is busy elsewhere. While another loop is running, it works alone.
  void parallel_for(std::size_t count, std::size_t grain, const std::function<void(std::size_t, std::size_t)>& work);

  /// The same, with `work(begin, end, seat)`. No two calls of one loop have the same seat at once, and it is below
  /// `threads()`, so it can choose scratch space.
  void parallel_for_seats(std::size_t count, std::size_t grain,
                          const std::function<void(std::size_t, std::size_t, int)>& work);

  /// Runs `job` on a worker, or at once when there is none. Keep jobs short: nothing pre-empts them.
  void submit(std::function<void()> job);

 private:
  struct Workers;
  int threads_;
  std::unique_ptr<Workers> workers_;
};

}  // namespace talus
