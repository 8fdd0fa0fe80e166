#pragma once

#include <string>
#include <string_view>

#include "talus/core/error.hpp"

namespace talus {

/// Reads a whole file, refusing one of more than `max_bytes`.
Result<std::string> read_file(const std::string& path, std::size_t max_bytes);

/// Replaces a file atomically: a failure leaves the earlier contents.
Result<> write_file(const std::string& path, std::string_view contents);

}  // namespace talus
