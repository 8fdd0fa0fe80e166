#pragma once

#include <string>

#include "talus/host/host.hpp"

namespace talus {

struct PlayOptions {
  WorldOptions world;
  Message settings;         ///< The fields of a `set` command.
  std::string status_file;  ///< Empty for none, "-" for standard output.
};

/// Runs the sandbox until the player leaves. With no display, pictures a demolition instead.
Result<> play(const PlayOptions& options);

}  // namespace talus
