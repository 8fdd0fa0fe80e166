#pragma once

#include <cstdint>
#include <ctime>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "talus/core/error.hpp"

// What the program needs that differs between Windows and the other systems.
namespace talus {

/// Another program, with no shell between, whose standard input is fed from here.
class ChildProcess {
 public:
  ChildProcess() = default;
  ~ChildProcess() { std::ignore = wait(); }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  /// The first word is looked for on PATH.
  Result<> start(std::vector<std::string> words);
  Result<> feed(std::span<const std::uint8_t> bytes);
  /// Ends its input first. Fails unless it succeeded.
  Result<> wait();

 private:
  Result<> stopped_early() {
    return wait().and_then([&]() -> Result<> { return fail("{} stopped early", name_); });
  }

  std::string name_;
  std::intptr_t child_ = 0;
  std::intptr_t input_ = -1;
};

using SharedLibrary = std::shared_ptr<void>;
Result<SharedLibrary> load_library(const std::string& absolute_path);
/// Null if there is none.
void* find_symbol(const SharedLibrary& library, const std::string& name);

std::tm local_time(std::time_t time);

}  // namespace talus
