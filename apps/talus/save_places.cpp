#include "save_places.hpp"

#include <array>
#include <cstdlib>
#include <ctime>
#include <filesystem>

namespace talus {
namespace {

constexpr std::string_view save_ending = ".talus";
constexpr std::string_view quick_ending = ".quick.talus";
constexpr std::string_view recording_ending = ".replay";

std::string user_data_folder() {
  if (const char* data = std::getenv("XDG_DATA_HOME"); data != nullptr && *data == '/')
    return std::string(data) + "/talus";
  const char* home = std::getenv("HOME");
  return home != nullptr && *home != '\0' ? std::string(home) + "/.local/share/talus" : "talus-saves";
}

std::string without_ending(const std::string& save) {
  return save.substr(0, save.size() - (save.ends_with(save_ending) ? save_ending.size() : 0));
}

std::string date_text(std::time_t time) {
  std::tm local{};
  localtime_r(&time, &local);
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y%m%d-%H%M%S", &local);
  return date.data();
}

}  // namespace

SavePlaces::SavePlaces(const std::string& folder, const std::string& name)
    : folder_(folder.empty() ? user_data_folder() : folder),
      name_(std::filesystem::path(name).stem().string()),
      world_(unused_name(save_ending)),
      begun_(date_text(std::time(nullptr))) {}

std::string SavePlaces::world() const {
  return world_number_ == 1 ? world_ : format_text("{}.{}{}", without_ending(world_), other_name_, save_ending);
}

void SavePlaces::enter_world(int number, const std::string& level) {
  world_number_ = number;
  other_name_ = format_text("{}-{}-{}", begun_, number, std::filesystem::path(level).stem().string());
}

std::string SavePlaces::quick() const { return without_ending(world()) += quick_ending; }

std::string SavePlaces::new_recording() const { return unused_name(recording_ending); }

std::optional<std::string> SavePlaces::latest_save() const {
  return latest(quick_ending).or_else([&] { return latest(save_ending); });
}

std::optional<std::string> SavePlaces::latest_recording() const { return latest(recording_ending); }

void SavePlaces::make_room_for(const std::string& path) const {
  std::error_code ignored;
  if (path.starts_with(folder_)) std::filesystem::create_directories(folder_, ignored);
}

std::string SavePlaces::unused_name(std::string_view extension) const {
  std::error_code ignored;
  for (std::time_t time = std::time(nullptr);; ++time) {
    std::string path = format_text("{}/{}-{}{}", folder_, name_, date_text(time), extension);
    if (!std::filesystem::exists(path, ignored)) return path;
  }
}

std::optional<std::string> SavePlaces::latest(std::string_view ending) const {
  std::optional<std::pair<std::filesystem::file_time_type, std::string>> best;
  std::error_code error;
  for (std::filesystem::directory_iterator file(folder_, error), end; !error && file != end; file.increment(error)) {
    std::error_code ignored;
    const std::pair found(file->last_write_time(ignored), file->path().string());
    if (found.second.ends_with(ending) && found > best) best = found;
  }
  return best.transform([](const auto& found) { return found.second; });
}

}  // namespace talus
