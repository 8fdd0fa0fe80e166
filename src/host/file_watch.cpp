#include "host/file_watch.hpp"

#include <filesystem>
#include <utility>

namespace talus {

bool FileWatch::has_settled_anew(const std::string& path) {
  std::error_code missing;
  const Stamp now{std::filesystem::last_write_time(path, missing).time_since_epoch().count(),
                  std::filesystem::file_size(path, missing)};
  Seen& seen = files_.try_emplace(path, now, now).first->second;
  if (std::exchange(seen.last, now) != now || missing) return false;
  return std::exchange(seen.reported, now) != now;
}

}  // namespace talus
