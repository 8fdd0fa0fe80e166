#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "talus/core/error.hpp"

namespace talus {

/// A Unix stream socket. Only those from `connect` ever wait.
class LocalSocket {
 public:
  static Result<LocalSocket> connect(const std::string& path);
  /// For the owner alone. On Windows, that is whoever may write to its folder.
  static Result<LocalSocket> listen(const std::string& path);
  static Result<std::pair<LocalSocket, LocalSocket>> pair();

  LocalSocket(LocalSocket&& other) noexcept : handle_(std::exchange(other.handle_, static_cast<Handle>(-1))) {}
  LocalSocket& operator=(LocalSocket&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~LocalSocket();

  struct Wish {
    const LocalSocket* socket = nullptr;
    bool to_send = false;  ///< Otherwise to receive or accept.
  };
  /// Until one of them can be met.
  static void wait(std::span<const Wish> wishes);

  std::optional<LocalSocket> accept() const;
  /// Appends some of what has come. False once the other end has no more to say.
  bool receive(std::string& bytes) const;
  /// Takes what was sent off the front. False if the other end is gone.
  bool send(std::string_view& bytes) const;

 private:
#ifdef _WIN32
  using Handle = std::uintptr_t;
#else
  using Handle = int;
#endif

  explicit LocalSocket(Handle handle, bool waits = false);

  Handle handle_;
};

}  // namespace talus
