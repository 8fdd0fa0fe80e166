#pragma once

#include <optional>
#include <string>

#include "play/state.hpp"
#include "talus/host/message.hpp"

namespace holdout {

/// Where and when a game is saved. Each game has a file of its own, so a new one never replaces an earlier.
class SaveSlot {
 public:
  /// Continue loads `chosen`, or else the latest game in the folder.
  explicit SaveSlot(std::string folder, std::optional<std::string> chosen = {});

  /// What Continue would load.
  const std::optional<std::string>& latest() const { return latest_; }
  bool has_file() const { return !file_.empty(); }
  /// For a new game.
  void take_new_file();
  /// For a game that was just loaded from `latest`.
  void adopt(const State& state);

  /// At dawn, once the upgrade is chosen, and every two minutes.
  bool is_due(const State& state) const;
  /// The command, which counts as done.
  Message save(const State& state, bool wait);
  /// If this game has no sound save after all, Continue goes back to the one before.
  void note_failure();

 private:
  void find_latest();
  void mark_saved(const State& state);

  std::string folder_;
  std::string file_;
  std::optional<std::string> latest_;
  bool was_written_ = false;  // Known only of a file that was loaded; the folder tells of the others.
  int saved_ticks_ = 0;
  int saved_night_ = 1;
};

}  // namespace holdout
