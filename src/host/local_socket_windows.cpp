// Windows has had Unix sockets since version 10, through Winsock.
#ifdef _WIN32
#include <winsock2.h>
// It needs the one above.
#include <afunix.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <system_error>
#include <vector>

#include "host/local_socket.hpp"

namespace talus {
namespace {

constexpr int bytes_at_once = 1 << 16;

std::string socket_problem() { return std::system_category().message(WSAGetLastError()); }

SOCKET new_socket() {
  WSADATA details;
  WSAStartup(MAKEWORD(2, 2), &details);
  return WSASocketW(AF_UNIX, SOCK_STREAM, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

// Calls `bind` or `connect`.
Result<> at_address(const auto& call, SOCKET socket, const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.empty() || path.contains('\0') || path.size() >= sizeof address.sun_path)
    return fail("the path of a socket has 1 to {} bytes", sizeof address.sun_path - 1);
  path.copy(address.sun_path, path.size());
  if (call(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0) return {};
  return fail("{}", socket_problem());
}

void stop_waiting(SOCKET socket) {
  u_long on = 1;
  ioctlsocket(socket, FIONBIO, &on);
}

}  // namespace

LocalSocket::LocalSocket(Handle handle, bool waits) : handle_(handle) {
  if (!waits) stop_waiting(handle);
}

LocalSocket::~LocalSocket() {
  if (handle_ != INVALID_SOCKET) closesocket(handle_);
}

Result<LocalSocket> LocalSocket::connect(const std::string& path) {
  LocalSocket made(new_socket(), true);
  if (const Result<> joined = at_address(::connect, made.handle_, path); !joined)
    return fail("nothing answers at {}: {}", path, joined.error().message);
  return made;
}

Result<LocalSocket> LocalSocket::listen(const std::string& path) {
  WIN32_FIND_DATAA found;
  if (HANDLE search = FindFirstFileA(path.c_str(), &found); search != INVALID_HANDLE_VALUE) {
    FindClose(search);
    if ((found.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) == 0 || found.dwReserved0 != IO_REPARSE_TAG_AF_UNIX)
      return fail("{} exists, and is not a socket", path);
    if (connect(path)) return fail("{} is in use by another program", path);
    DeleteFileA(path.c_str());
  }
  LocalSocket made(new_socket());
  const Result<> bound = at_address(::bind, made.handle_, path);
  if (bound && ::listen(made.handle_, SOMAXCONN) == 0) return made;
  return fail("cannot listen at {}: {}", path, bound ? socket_problem() : bound.error().message);
}

Result<std::pair<LocalSocket, LocalSocket>> LocalSocket::pair() {
  std::error_code ignored;
  const std::string path =
      format_text("{}/talus-{}", std::filesystem::temp_directory_path(ignored).string(), GetCurrentThreadId());
  const Result<LocalSocket> listener = listen(path);
  TALUS_TRY(listener);
  Result<LocalSocket> one = connect(path);
  if (one) wait(std::array{Wish{&*listener}});
  std::optional<LocalSocket> other = listener->accept();
  DeleteFileA(path.c_str());
  TALUS_TRY(one);
  if (!other) return fail("cannot make a socket: {}", socket_problem());
  stop_waiting(one->handle_);
  return std::pair(std::move(*one), std::move(*other));
}

void LocalSocket::wait(std::span<const Wish> wishes) {
  std::vector<WSAPOLLFD> awaited;
  for (const Wish& wish : wishes)
    awaited.push_back({wish.socket->handle_, static_cast<SHORT>(wish.to_send ? POLLWRNORM : POLLRDNORM)});
  WSAPoll(awaited.data(), static_cast<ULONG>(awaited.size()), -1);
}

std::optional<LocalSocket> LocalSocket::accept() const {
  const SOCKET accepted = ::accept(handle_, nullptr, nullptr);
  return accepted != INVALID_SOCKET ? std::optional(LocalSocket(accepted)) : std::nullopt;
}

bool LocalSocket::receive(std::string& bytes) const {
  std::vector<char> buffer(bytes_at_once);
  const int count = recv(handle_, buffer.data(), bytes_at_once, 0);
  if (count > 0) bytes.append(buffer.data(), count);
  return count > 0 || (count < 0 && WSAGetLastError() == WSAEWOULDBLOCK);
}

bool LocalSocket::send(std::string_view& bytes) const {
  const int count =
      ::send(handle_, bytes.data(), static_cast<int>(std::min<std::size_t>(bytes.size(), bytes_at_once)), 0);
  if (count > 0) bytes.remove_prefix(count);
  return count >= 0 || WSAGetLastError() == WSAEWOULDBLOCK;
}

}  // namespace talus
#endif
