#pragma once

#include <functional>
#include <memory>

namespace talus {

/// Runs tasks in order on a thread of its own: for work that waits for a disk, and so must not hold up a worker.
class SerialQueue {
 public:
  SerialQueue();
  /// Finishes what was posted.
  ~SerialQueue();
  SerialQueue(const SerialQueue&) = delete;
  SerialQueue& operator=(const SerialQueue&) = delete;

  void post(std::function<void()> task);
  /// How many tasks are waiting or running.
  std::size_t pending() const;
  /// Returns once at most `most` are.
  void wait(std::size_t most = 0) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
