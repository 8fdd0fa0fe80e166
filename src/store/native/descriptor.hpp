#pragma once

#include <sys/types.h>

#include <cstdint>
#include <string>
#include <utility>

#include "talus/core/error.hpp"

namespace talus {

/// An open file, or none.
class Descriptor {
 public:
  Descriptor() = default;
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }

  /// `flags` are those of POSIX `open`. Gives none if there is no such file, unless it was to be created.
  static Result<Descriptor> open(const std::string& path, int flags);
  /// Opens a plain file for writing, and fails if any other descriptor, in any process, has locked it in this way.
  static Result<Descriptor> lock(const std::string& path, bool create);

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }
  /// Whether `path` still leads to it.
  bool is_at(const std::string& path) const;
  Result<> sync() const;

 private:
  int number_ = -1;
};

/// Changes when the file at `path` is written or replaced.
std::uint64_t file_stamp(const std::string& path);
/// The failure that `errno` tells of.
std::unexpected<Error> system_failure();

}  // namespace talus
