#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "talus/host/host.hpp"

namespace talus {

/// Runs a host in real time on a thread of its own, so that a frame never waits for the simulation. While it exists,
/// nothing else may touch the host, except to use its job system.
class HostThread {
 public:
  struct Latest {
    std::shared_ptr<const Snapshot> snapshot;  ///< Never null.
    std::chrono::steady_clock::time_point due;
    double fraction = 0;  ///< Of its tick, to show when it was due.
    double pace = 1;

    /// The same for a later time.
    double fraction_at(std::chrono::steady_clock::time_point time) const;
  };

  explicit HostThread(Host& host);
  /// Runs the commands that are still queued.
  ~HostThread();
  HostThread(const HostThread&) = delete;
  HostThread& operator=(const HostThread&) = delete;

  /// Queues a command, to run before the next tick.
  void post(const Message& command);
  /// Its reply, error or not, goes to `on_reply`, within a later call of `deliver_replies`.
  void post(const Message& command, std::function<void(const Reply&)> on_reply);
  void deliver_replies();
  /// As `post`, from any thread. `on_reply` runs on the host's, straight after the command.
  void post_line(std::string line, std::function<void(const Reply&)> on_reply);
  /// The share of real time at which it ticks, up to 1. With 0 it only runs commands.
  void set_pace(double pace);
  /// Makes no tick for a moment, which gives weight to a blow.
  void hold(double seconds);
  Latest latest() const;
  /// The errors of posted commands since the last call.
  std::vector<Error> take_errors();
  /// The events of the ticks since the last call, up to a second of them.
  std::vector<Events> take_events();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace talus
