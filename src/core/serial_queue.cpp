#include "talus/core/detail/serial_queue.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace talus {

struct SerialQueue::State {
  void run() {
    std::unique_lock lock(mutex);
    for (;;) {
      changed.wait(lock, [&] { return stopping || !tasks.empty(); });
      if (tasks.empty()) return;
      std::function<void()> task = std::move(tasks.front());
      lock.unlock();
      task();
      task = nullptr;
      lock.lock();
      tasks.pop_front();
      changed.notify_all();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> tasks;  // The first stays while it runs.
  bool stopping = false;
  std::thread thread;  // Started by the first task.
};

SerialQueue::SerialQueue() : state_(std::make_unique<State>()) {}

SerialQueue::~SerialQueue() {
  {
    const std::scoped_lock lock(state_->mutex);
    state_->stopping = true;
  }
  state_->changed.notify_all();
  if (state_->thread.joinable()) state_->thread.join();
}

void SerialQueue::post(std::function<void()> task) {
  const std::scoped_lock lock(state_->mutex);
  state_->tasks.push_back(std::move(task));
  if (!state_->thread.joinable()) state_->thread = std::thread([state = state_.get()] { state->run(); });
  state_->changed.notify_all();
}

std::size_t SerialQueue::pending() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->tasks.size();
}

void SerialQueue::wait(std::size_t most) const {
  std::unique_lock lock(state_->mutex);
  state_->changed.wait(lock, [&] { return state_->tasks.size() <= most; });
}

}  // namespace talus
