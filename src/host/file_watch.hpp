#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace talus {

/// Notices changes to files by asking after them, which also sees a file that was replaced by renaming.
class FileWatch {
 public:
  /// True once for each change, at the second call that sees it, so that a file which is being written is left alone.
  /// A file that is missing has not changed yet. The first call for a path only takes note.
  bool has_settled_anew(const std::string& path);

 private:
  using Stamp = std::pair<std::int64_t, std::uintmax_t>;  // When it was written, and its size.
  struct Seen {
    Stamp reported;
    Stamp last;
  };

  std::map<std::string, Seen> files_;
};

}  // namespace talus
