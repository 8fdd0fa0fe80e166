#pragma once

#include <string>

#include "talus/core/error.hpp"

namespace talus {

struct RunOptions {
  std::string script;  ///< A file, or "-" for standard input.
  int threads = 0;     ///< 0 is one a core.
  std::string simd;    ///< Empty for the best target.
  std::string record;  ///< A file to record to, if any.
};

/// Answers each command on standard output. Fails if the script cannot be read or any of its commands failed.
Result<> run(const RunOptions& options);

}  // namespace talus
