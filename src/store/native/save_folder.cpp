#include "talus/store/save_folder.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "talus/core/files.hpp"
#include "talus/core/text.hpp"

namespace talus {

std::string user_data_folder(std::string_view program) {
  if (const char* data = std::getenv("XDG_DATA_HOME"); data != nullptr && *data == '/')
    return format_text("{}/{}", data, program);
  const char* home = std::getenv("HOME");
  return home != nullptr && *home != '\0' ? format_text("{}/.local/share/{}", home, program)
                                          : format_text("{}-saves", program);
}

std::vector<std::string> saves_in(const std::string& folder) {
  std::vector<std::pair<std::filesystem::file_time_type, std::string>> found;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder, error), end; !error && file != end; file.increment(error)) {
    std::error_code ignored;
    if (file->is_regular_file(ignored)) found.emplace_back(file->last_write_time(ignored), file->path().string());
  }
  std::ranges::sort(found, std::greater());
  std::vector<std::string> paths;
  paths.reserve(found.size());
  for (auto& [time, path] : found) paths.push_back(std::move(path));
  return paths;
}

Result<> write_preferences(const std::string& path, std::string_view text) {
  std::error_code ignored;  // The write reports it.
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  return write_file(path, text);
}

std::string read_preferences(const std::string& path) { return read_file(path, max_preferences_bytes).value_or(""); }

}  // namespace talus
