#include "system_calls.hpp"

#ifndef _WIN32
#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#ifdef __APPLE__
extern char** environ;
#endif

namespace talus {

Result<> ChildProcess::start(std::vector<std::string> words) {
  name_ = words.front();
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  // Unlike a pipe, a socket can be written with no signal if the child has died.
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
    return fail("cannot start {}: {}", name_, std::strerror(errno));
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, name_.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  input_ = ends[0];
  if (error != 0)
    return fail("cannot start {}: {}", name_, error == ENOENT ? "it is not on PATH" : std::strerror(error));
  child_ = child;
  return {};
}

Result<> ChildProcess::feed(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t sent = send(static_cast<int>(input_), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return stopped_early();
    bytes = bytes.subspan(std::max<ssize_t>(sent, 0));
  }
  return {};
}

Result<> ChildProcess::wait() {
  if (input_ >= 0) close(static_cast<int>(std::exchange(input_, -1)));
  int status = 0;
  if (child_ != 0) waitpid(static_cast<pid_t>(std::exchange(child_, 0)), &status, 0);
  if (status == 0) return {};
  return WIFEXITED(status) ? fail("{} failed with status {}", name_, WEXITSTATUS(status))
                           : fail("{} was ended by signal {}", name_, WTERMSIG(status));
}

Result<SharedLibrary> load_library(const std::string& absolute_path) {
  void* handle = dlopen(absolute_path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) return fail("{}", dlerror());
  return SharedLibrary(handle, dlclose);
}

void* find_symbol(const SharedLibrary& library, const std::string& name) { return dlsym(library.get(), name.c_str()); }

std::tm local_time(std::time_t time) {
  std::tm local{};
  localtime_r(&time, &local);
  return local;
}

}  // namespace talus
#endif
