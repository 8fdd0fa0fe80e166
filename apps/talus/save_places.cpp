#include "save_places.hpp"

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>

#include "system_calls.hpp"
#include "talus/store/save_folder.hpp"

namespace talus {
namespace {

constexpr std::string_view save_ending = ".talus";
constexpr std::string_view quick_ending = ".quick.talus";
constexpr std::string_view recording_ending = ".replay";

std::string without_ending(const std::string& save) {
  return save.substr(0, save.size() - (save.ends_with(save_ending) ? save_ending.size() : 0));
}

std::string date_text(std::time_t time) {
  const std::tm local = local_time(time);
  std::array<char, 32> date{};
  std::strftime(date.data(), date.size(), "%Y%m%d-%H%M%S", &local);
  return date.data();
}

}  // namespace

SavePlaces::SavePlaces(const std::string& folder, const std::string& name)
    : folder_(folder.empty() ? user_data_folder("talus") : folder),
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

std::vector<std::string> SavePlaces::saves() const {
  std::vector<std::string> paths = saves_in(folder_);
  std::erase_if(paths, [](const std::string& path) { return !path.ends_with(save_ending); });
  return paths;
}

void SavePlaces::make_room_for(const std::string& path) const {
  std::error_code ignored;
  if (path.starts_with(folder_)) std::filesystem::create_directories(folder_, ignored);
}

std::string SavePlaces::unused_name(std::string_view extension) const {
  const std::vector<std::string> taken = saves_in(folder_);
  for (std::time_t time = std::time(nullptr);; ++time) {
    const std::string file = format_text("/{}-{}{}", name_, date_text(time), extension);
    if (std::ranges::none_of(taken, [&](const std::string& path) { return path.ends_with(file); }))
      return folder_ + file;
  }
}

std::optional<std::string> SavePlaces::latest(std::string_view ending) const {
  for (std::string& path : saves_in(folder_)) {
    if (path.ends_with(ending)) return std::move(path);
  }
  return std::nullopt;
}

}  // namespace talus
