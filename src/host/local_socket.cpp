#include "host/local_socket.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <vector>

namespace talus {
namespace {

Result<sockaddr_un> address_of(const std::string& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  // With a zero byte first it would be no file, and so open to every user.
  if (path.empty() || path.contains('\0') || path.size() >= sizeof address.sun_path)
    return fail("the path of a socket has 1 to {} bytes, and \"{}\" has {}", sizeof address.sun_path - 1, path,
                path.size());
  path.copy(address.sun_path, path.size());
  return address;
}

bool must_wait() { return errno == EAGAIN || errno == EINTR; }

}  // namespace

LocalSocket::LocalSocket(int handle, bool waits) : handle_(handle) {
  fcntl(handle, F_SETFD, FD_CLOEXEC);
  if (!waits) fcntl(handle, F_SETFL, O_NONBLOCK);
}

LocalSocket::~LocalSocket() {
  if (handle_ >= 0) close(handle_);
}

Result<LocalSocket> LocalSocket::connect(const std::string& path) {
  const auto address = address_of(path);
  TALUS_TRY(address);
  LocalSocket made(socket(AF_UNIX, SOCK_STREAM, 0), true);
  if (::connect(made.handle_, reinterpret_cast<const sockaddr*>(&*address), sizeof *address) == 0) return made;
  return fail("nothing answers at {}: {}", path, std::strerror(errno));
}

Result<LocalSocket> LocalSocket::listen(const std::string& path) {
  const auto address = address_of(path);
  TALUS_TRY(address);
  const auto* place = reinterpret_cast<const sockaddr*>(&*address);
  if (struct stat found{}; lstat(path.c_str(), &found) == 0) {
    if (!S_ISSOCK(found.st_mode)) return fail("{} exists, and is not a socket", path);
    const LocalSocket probe(socket(AF_UNIX, SOCK_STREAM, 0));
    if (::connect(probe.handle_, place, sizeof *address) == 0 || errno != ECONNREFUSED)
      return fail("{} is in use by another program", path);
    unlink(path.c_str());
  }
  LocalSocket made(socket(AF_UNIX, SOCK_STREAM, 0));
  // Nobody can connect before `listen`, so the mode is set in time.
  if (bind(made.handle_, place, sizeof *address) == 0 && chmod(path.c_str(), S_IRUSR | S_IWUSR) == 0 &&
      ::listen(made.handle_, SOMAXCONN) == 0)
    return made;
  return fail("cannot listen at {}: {}", path, std::strerror(errno));
}

Result<std::pair<LocalSocket, LocalSocket>> LocalSocket::pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    return fail("cannot make a socket: {}", std::strerror(errno));
  return std::pair(LocalSocket(ends[0]), LocalSocket(ends[1]));
}

void LocalSocket::wait(std::span<const Wish> wishes) {
  std::vector<pollfd> awaited;
  for (const Wish& wish : wishes)
    awaited.push_back({wish.socket->handle_, static_cast<short>(wish.to_send ? POLLOUT : POLLIN)});
  poll(awaited.data(), awaited.size(), -1);
}

std::optional<LocalSocket> LocalSocket::accept() const {
  const int accepted = ::accept(handle_, nullptr, nullptr);
  return accepted >= 0 ? std::optional(LocalSocket(accepted)) : std::nullopt;
}

bool LocalSocket::receive(std::string& bytes) const {
  std::array<char, 1 << 16> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const ssize_t count = recv(handle_, buffer.data(), buffer.size(), 0);
  if (count > 0) bytes.append(buffer.data(), count);
  return count > 0 || (count < 0 && must_wait());
}

bool LocalSocket::send(std::string_view& bytes) const {
  const ssize_t count = ::send(handle_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (count > 0) bytes.remove_prefix(count);
  return count >= 0 || must_wait();
}

}  // namespace talus
#endif
