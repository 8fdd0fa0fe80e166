#include "console.hpp"

#include <chrono>

namespace talus {

void print_warning(const std::string& warning) { fmt::print(stderr, "talus: warning: {}\n", warning); }

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) print_warning(warning);
}

Progress progress_on_terminal() {
  using Clock = std::chrono::steady_clock;
  return [quiet_since = Clock::now()](std::string_view stage, double share) mutable {
    if (share == 0) quiet_since = Clock::now();
    if (Clock::now() - quiet_since < std::chrono::seconds(1)) return;
    quiet_since = Clock::now();
    fmt::print(stderr, "talus: {}, {:.0f}%\n", stage, share * 100);
  };
}

}  // namespace talus
