#include "talus/host/host_thread.hpp"

#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

namespace talus {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto tick_length = std::chrono::nanoseconds(std::chrono::seconds(1)) / ticks_per_second;
// A simulation further behind than this slows down instead of racing to catch up.
constexpr auto max_lag = 4 * tick_length;

}  // namespace

struct HostThread::State {
  explicit State(Host& run) : host(run), latest{run.snapshot(), Clock::now()} {}

  void run() {
    for (Clock::time_point due = Clock::now(); !stopping; due = std::max(due + tick_length, Clock::now() - max_lag)) {
      std::this_thread::sleep_until(due);
      for (const std::string& command : take(commands)) {
        if (Reply reply = host.execute(command); reply.error) {
          const std::scoped_lock lock(mutex);
          errors.push_back(std::move(*reply.error));
        }
      }
      Events happened = host.step().events;
      Latest next{host.snapshot(), due};
      const std::scoped_lock lock(mutex);
      std::swap(latest, next);
      if (events.size() < ticks_per_second) events.push_back(std::move(happened));
    }
  }

  template <class T>
  std::vector<T> take(std::vector<T>& queue) {
    const std::scoped_lock lock(mutex);
    return std::exchange(queue, {});
  }

  Host& host;
  std::mutex mutex;
  Latest latest;
  std::vector<std::string> commands;
  std::vector<Error> errors;
  std::vector<Events> events;
  std::atomic<bool> stopping = false;
  std::thread thread;
};

HostThread::HostThread(Host& host) : state_(std::make_unique<State>(host)) {
  state_->thread = std::thread([state = state_.get()] { state->run(); });
}

HostThread::~HostThread() {
  state_->stopping = true;
  state_->thread.join();
}

void HostThread::post(const Message& command) {
  const std::scoped_lock lock(state_->mutex);
  state_->commands.push_back(command.json());
}

HostThread::Latest HostThread::latest() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->latest;
}

std::vector<Error> HostThread::take_errors() { return state_->take(state_->errors); }

std::vector<Events> HostThread::take_events() { return state_->take(state_->events); }

}  // namespace talus
