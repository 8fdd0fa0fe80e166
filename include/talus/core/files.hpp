#pragma once

#include <map>
#include <string>
#include <string_view>

#include "talus/core/error.hpp"

namespace talus {

/// Reads a whole file, refusing one of more than `max_bytes`.
Result<std::string> read_file(const std::string& path, std::size_t max_bytes);

/// Replaces a file atomically: a failure leaves the earlier contents.
Result<> write_file(const std::string& path, std::string_view contents);

/// The files that something is made from, by the paths that it asked for, so that it can be made again without them.
struct SourceFiles {
  std::map<std::string, std::string> contents;
  bool complete = false;  ///< The disk is not looked at.

  /// The file from `contents`, or else from the disk, and then it joins them.
  Result<std::string> read(const std::string& path, std::size_t max_bytes);
  /// Whether there is such a file to read.
  bool has(const std::string& path) const;
};

}  // namespace talus
