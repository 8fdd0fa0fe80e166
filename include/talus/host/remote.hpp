#pragma once

#include <functional>
#include <memory>
#include <string>

#include "talus/core/error.hpp"

namespace talus {

class HostThread;

/// Serves commands, a line each way, on a Unix socket that only its owner can open. It works on a thread of its own
/// and never waits for a client. Each client has one command running at a time, and is answered in order.
class RemoteControl {
 public:
  static constexpr std::size_t max_line_bytes = 16 << 20;  ///< A longer one is answered with an error.
  static constexpr std::size_t max_clients = 32;           ///< Others wait for a place.

  /// Replaces a socket that nobody listens on, and nothing else. `host` must outlive it.
  static Result<std::unique_ptr<RemoteControl>> listen(const std::string& path, HostThread& host);
  /// Removes the socket.
  ~RemoteControl();

 private:
  struct State;
  explicit RemoteControl(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

/// Sends one line to such a socket, and waits for the reply.
Result<std::string> ask_remote(const std::string& path, std::string_view line);

}  // namespace talus
