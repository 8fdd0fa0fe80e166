#include "talus/store/save_folder.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "talus/core/files.hpp"
#include "talus/core/text.hpp"

namespace talus {
namespace {

std::string environment_variable(const char* name) { return std::getenv(name) != nullptr ? std::getenv(name) : ""; }

// `variable` and `in_home` are those of the XDG base directories.
std::string user_folder(const char* variable, [[maybe_unused]] const char* in_home, std::string_view program) {
  if (const std::string chosen = environment_variable(variable); chosen.starts_with('/'))
    return format_text("{}/{}", chosen, program);
#if defined(_WIN32)
  const std::string base = environment_variable("APPDATA");
  const char* within = ".";
#elif defined(__APPLE__)
  const std::string base = environment_variable("HOME");
  const char* within = "Library/Application Support";
#else
  const std::string base = environment_variable("HOME");
  const char* within = in_home;
#endif
  return base.empty() ? format_text("{}-saves", program) : format_text("{}/{}/{}", base, within, program);
}

}  // namespace

std::string user_data_folder(std::string_view program) { return user_folder("XDG_DATA_HOME", ".local/share", program); }

std::string user_config_folder(std::string_view program) { return user_folder("XDG_CONFIG_HOME", ".config", program); }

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
