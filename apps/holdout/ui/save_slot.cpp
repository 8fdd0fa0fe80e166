#include "ui/save_slot.hpp"

#include <filesystem>

#include "talus/core/coordinates.hpp"
#include "talus/store/save_folder.hpp"

namespace holdout {

SaveSlot::SaveSlot(std::string folder, std::optional<std::string> chosen)
    : folder_(std::move(folder)), latest_(std::move(chosen)) {
  if (!latest_) find_latest();
}

void SaveSlot::find_latest() {
  const std::vector<std::string> files = saves_in(folder_);
  const auto found = std::ranges::find_if(files, [](const std::string& file) { return file.ends_with(".talus"); });
  latest_ = found == files.end() ? std::nullopt : std::optional(*found);
}

void SaveSlot::note_failure() {
  if (!was_written_) find_latest();
}

void SaveSlot::take_new_file() {
  const std::vector<std::string> taken = saves_in(folder_);
  const std::string last = file_;
  int number = 0;
  do {
    file_ = format_text("{}/game-{}.talus", folder_, ++number);
  } while (std::ranges::count(taken, file_) > 0 || (file_ == last && latest_ == last));
  was_written_ = false;
  saved_ticks_ = 0;
  saved_night_ = 1;
}

void SaveSlot::adopt(const State& state) {
  file_ = latest_.value();
  was_written_ = true;
  mark_saved(state);
}

void SaveSlot::mark_saved(const State& state) {
  saved_ticks_ = state.score.ticks;
  saved_night_ = state.clock.night;
}

bool SaveSlot::is_due(const State& state) const {
  constexpr int ticks_between_saves = 120 * ticks_per_second;
  return state.is_running() && state.clock.offers.empty() &&
         (state.clock.night > saved_night_ || state.score.ticks >= saved_ticks_ + ticks_between_saves);
}

Message SaveSlot::save(const State& state, bool wait) {
  std::error_code ignored;  // The save reports it.
  std::filesystem::create_directories(folder_, ignored);
  latest_ = file_;
  mark_saved(state);
  return Message::command("save").add("file", file_).add("wait", wait);
}

}  // namespace holdout
