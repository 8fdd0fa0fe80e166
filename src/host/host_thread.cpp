#include "talus/host/host_thread.hpp"

#include <algorithm>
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
  struct Request {
    std::string command;
    std::function<void(const Reply&)> on_reply;
    bool answers_at_once = false;
    Reply reply;
  };

  explicit State(Host& run) : host(run), latest{run.snapshot(), Clock::now()} {}

  void run() {
    double fraction = 1;  // Of the latest tick, that will have been shown when the next is due.
    for (Clock::time_point due = Clock::now(); !stopping; due = std::max(due + tick_length, Clock::now() - max_lag)) {
      std::this_thread::sleep_until(due);
      run_commands();
      const double now_pace = due < held_until.load() ? 0 : pace.load();
      std::optional<Events> happened;
      if (now_pace > 0 && fraction > 1 - 1e-9) {
        happened = host.step().events;
        fraction = now_pace < 1 ? std::clamp(fraction - 1, 0.0, 1 - now_pace) : 0;
      }
      Latest next{host.snapshot(), due, fraction, now_pace};
      fraction += now_pace;
      const std::scoped_lock lock(mutex);
      if (next.snapshot->session.world != latest.snapshot->session.world) events.clear();
      std::swap(latest, next);
      std::ranges::move(std::exchange(answering, {}), std::back_inserter(answered));
      if (happened && events.size() < ticks_per_second) events.push_back(std::move(*happened));
    }
  }

  void run_commands() {
    for (Request& request : take(commands)) {
      request.reply = host.execute(request.command);
      if (request.answers_at_once) {
        request.on_reply(request.reply);
      } else if (request.on_reply) {
        answering.push_back(std::move(request));
      } else if (request.reply.error) {
        const std::scoped_lock lock(mutex);
        errors.push_back(std::move(*request.reply.error));
      }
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
  std::vector<Request> commands;
  std::vector<Request> answering;  // The thread's own: a reply waits for the snapshot that shows its effect.
  std::vector<Request> answered;
  std::vector<Error> errors;
  std::vector<Events> events;
  std::atomic<double> pace = 1;
  std::atomic<Clock::time_point> held_until{};
  std::atomic<bool> stopping = false;
  std::thread thread;
};

HostThread::HostThread(Host& host) : state_(std::make_unique<State>(host)) {
  state_->thread = std::thread([state = state_.get()] { state->run(); });
}

HostThread::~HostThread() {
  state_->stopping = true;
  state_->thread.join();
  state_->run_commands();
}

void HostThread::post(const Message& command) { post(command, {}); }

void HostThread::deliver_replies() {
  for (const State::Request& request : state_->take(state_->answered)) request.on_reply(request.reply);
}

void HostThread::post(const Message& command, std::function<void(const Reply&)> on_reply) {
  const std::scoped_lock lock(state_->mutex);
  state_->commands.push_back({command.json(), std::move(on_reply)});
}

void HostThread::post_line(std::string line, std::function<void(const Reply&)> on_reply) {
  const std::scoped_lock lock(state_->mutex);
  state_->commands.push_back({std::move(line), std::move(on_reply), true});
}

void HostThread::set_pace(double pace) {
  TALUS_ASSERT(pace >= 0 && pace <= 1);
  state_->pace = pace;
}

void HostThread::hold(double seconds) {
  state_->held_until =
      Clock::now() + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

double HostThread::Latest::fraction_at(Clock::time_point time) const {
  return std::clamp(fraction + pace * std::chrono::duration<double>(time - due).count() / tick_seconds, 0.0, 1.0);
}

HostThread::Latest HostThread::latest() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->latest;
}

std::vector<Error> HostThread::take_errors() { return state_->take(state_->errors); }

std::vector<Events> HostThread::take_events() { return state_->take(state_->events); }

}  // namespace talus
