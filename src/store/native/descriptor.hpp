#pragma once

#include <cstdint>
#include <span>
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

  /// These two give none if there is no such file, unless it was to be created.
  static Result<Descriptor> open_to_read(const std::string& path) { return open(path, false, false); }
  /// Opens a plain file for writing, and fails if any other descriptor, in any process, has locked it in this way.
  static Result<Descriptor> lock(const std::string& path, bool create);

  explicit operator bool() const { return number_ >= 0; }
  /// Returns how many bytes there were.
  Result<std::size_t> read(std::span<unsigned char> bytes) const;
  Result<> empty_out() const;
  /// Whether `path` still leads to it.
  bool is_at(const std::string& path) const;
  Result<> sync() const;

  /// Durably renames its file, which is at `from`, over that of `replaced`, which it then becomes.
  Result<> replace(const std::string& from, const std::string& to, Descriptor& replaced);

 private:
  static Result<Descriptor> open(const std::string& path, bool writes, bool create);

#ifdef _WIN32
  std::intptr_t number_ = -1;
#else
  int number_ = -1;
#endif
};

/// Changes when the file at `path` is written or replaced.
std::uint64_t file_stamp(const std::string& path);
/// Makes a file for a database that nobody else will open, and gives its name for SQLite. Remove it once that has it.
Result<std::string> make_scratch_file();

}  // namespace talus
