#include "talus/core/error.hpp"

#include <cstdio>
#include <cstdlib>

namespace talus {

void assertion_failed(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
  std::abort();
}

void misused(const std::string& how) {
  std::fprintf(stderr, "talus: %s\n", how.c_str());
  std::abort();
}

}  // namespace talus
