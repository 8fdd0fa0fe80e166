#include "process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include <array>
#include <csignal>
#include <cstdlib>
#include <utility>

#include "talus/core/error.hpp"

namespace talus {
namespace {

std::array<int, 2> private_pipe() {
  std::array<int, 2> ends{};
  TALUS_ASSERT(pipe(ends.data()) == 0);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return ends;
}

[[noreturn]] void become(const Process::Options& options) {
#ifdef __linux__
  prctl(PR_SET_PDEATHSIG, SIGTERM);
#endif
  if (options.merge_errors) dup2(STDOUT_FILENO, STDERR_FILENO);
  setenv("SDL_VIDEO_DRIVER", "x11", 1);
  setenv("SDL_AUDIO_DRIVER", "dummy", 1);
  // Whoever runs the tests may have set up libsm64.
  setenv("XDG_CONFIG_HOME", "/nonexistent", 0);
  options.display.empty() ? unsetenv("DISPLAY") : setenv("DISPLAY", options.display.c_str(), 1);
  std::vector<char*> arguments(options.arguments.size() + 1);
  for (std::size_t i = 0; i < options.arguments.size(); ++i)
    arguments[i] = const_cast<char*>(options.arguments[i].c_str());
  if (options.folder.empty() || chdir(options.folder.c_str()) == 0) execvp(arguments[0], arguments.data());
  _exit(127);
}

}  // namespace

Process::Process(const Options& options) {
  const std::array<int, 2> input = private_pipe();
  const std::array<int, 2> output = private_pipe();
  pid_ = fork();
  TALUS_ASSERT(pid_ >= 0);
  if (pid_ == 0) {
    dup2(input[0], STDIN_FILENO);
    dup2(output[1], STDOUT_FILENO);
    become(options);
  }
  close(input[0]);
  close(output[1]);
  input_ = input[1];
  output_ = output[0];
}

Process::~Process() {
  if (pid_ == 0) return;
  ::kill(pid_, SIGTERM);
  finish();
}

void Process::write(const std::string& text) const {
  TALUS_ASSERT(::write(input_, text.data(), text.size()) == std::ssize(text));
}

std::optional<std::string> Process::read_line(std::chrono::milliseconds timeout) {
  while (!unread_.contains('\n')) {
    pollfd waiting{output_, POLLIN, 0};
    if (poll(&waiting, 1, static_cast<int>(timeout.count())) <= 0) return std::nullopt;
    std::array<char, 4096> block{};
    const ssize_t size = read(output_, block.data(), block.size());
    ended_ = size <= 0;
    if (ended_) return std::nullopt;
    unread_.append(block.data(), size);
  }
  std::string line = unread_.substr(0, unread_.find('\n'));
  unread_.erase(0, line.size() + 1);
  return line;
}

Process::Outcome Process::finish() {
  close(input_);
  std::string output;
  const auto deadline = std::chrono::steady_clock::now() + patience;
  for (std::optional<std::string> line; std::chrono::steady_clock::now() < deadline && (line = read_line());) {
    output += *line + '\n';
  }
  if (!ended_) ::kill(pid_, SIGKILL);
  close(output_);
  int status = 0;
  waitpid(std::exchange(pid_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), output + unread_};
}

void Process::kill() {
  ::kill(pid_, SIGKILL);
  finish();
}

bool is_installed(const std::string& program) {
  return Process({.arguments = {"sh", "-c", "command -v " + program}}).finish().status == 0;
}

}  // namespace talus
