#pragma once

#include <optional>
#include <string>
#include <utility>

#include "talus/core/error.hpp"

namespace talus {

/// A Unix stream socket. Only those from `connect` ever wait.
class LocalSocket {
 public:
  static Result<LocalSocket> connect(const std::string& path);
  /// For the owner alone.
  static Result<LocalSocket> listen(const std::string& path);
  static Result<std::pair<LocalSocket, LocalSocket>> pair();

  LocalSocket(LocalSocket&& other) noexcept : handle_(std::exchange(other.handle_, -1)) {}
  LocalSocket& operator=(LocalSocket&& other) noexcept;
  ~LocalSocket();

  int handle() const { return handle_; }
  std::optional<LocalSocket> accept() const;
  /// Appends some of what has come. False once the other end has no more to say.
  bool receive(std::string& bytes) const;
  /// Takes what was sent off the front. False if the other end is gone.
  bool send(std::string_view& bytes) const;

 private:
  explicit LocalSocket(int handle, bool waits = false);

  int handle_;
};

}  // namespace talus
