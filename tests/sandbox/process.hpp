#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

namespace talus {

/// Generous, because it only ever ends a test that has already failed.
inline constexpr std::chrono::seconds patience{120};

/// A child with pipes for standard input and output. It is stopped with this object, or with the test program.
class Process {
 public:
  struct Options {
    std::vector<std::string> arguments;
    std::string display;        ///< The only one that it can reach; none if empty.
    std::string folder;         ///< Where it runs, if not here.
    bool merge_errors = false;  ///< Standard error joins standard output.
  };

  explicit Process(const Options& options);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void write(const std::string& text) const;
  /// Nothing once the output has ended, or when `timeout` passes.
  std::optional<std::string> read_line(std::chrono::milliseconds timeout = patience);

  struct Outcome {
    int status;  ///< Negative if a signal ended it.
    std::string output;
  };

  /// Closes its input, reads the rest of its output and waits for it to end.
  Outcome finish();
  /// Ends it at once, as a crash would.
  void kill();

 private:
  int pid_;
  int input_;
  int output_;
  std::string unread_;
  bool ended_ = false;
};

bool is_installed(const std::string& program);

}  // namespace talus
