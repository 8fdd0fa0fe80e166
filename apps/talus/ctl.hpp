#pragma once

#include <span>
#include <string>

#include "talus/core/error.hpp"

namespace talus {

/// The short forms, for `--help`.
std::string ctl_forms();
/// The JSON command that the words of `talus ctl` stand for. A failure is bad usage.
Result<std::string> ctl_command(std::span<const std::string> words);
/// Prints the reply, and fails if that is not ok.
Result<> send_command(const std::string& socket, const std::string& command);

}  // namespace talus
