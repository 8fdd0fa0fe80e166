#pragma once

#include <optional>
#include <string>
#include <vector>

#include "talus/core/error.hpp"

namespace talus {

/// Where one sitting of the sandbox keeps its files.
class SavePlaces {
 public:
  /// An empty `folder` is the user's data folder. `name` is the level's, or a path whose last part is.
  SavePlaces(const std::string& folder, const std::string& name);

  /// The world's own save, which F5 and autosave write: a new file in the folder, unless another was chosen.
  std::string world() const;
  void choose_world(std::string path) { world_ = std::move(path); }
  /// For another world, which gets a new file in the same folder.
  SavePlaces for_level(const std::string& name) const { return {folder_, name}; }
  /// Each world that is reached through a portal has a save of its own, beside the first's.
  void enter_world(int number, const std::string& level);
  /// Beside it, the state at the last F5.
  std::string quick() const;
  /// Whether it is one of those two.
  bool holds(const std::string& path) const { return path == world() || path == quick(); }
  /// A name that is not yet taken.
  std::string new_recording() const;

  /// The latest that earlier sittings left in the folder. A quick save goes before any other.
  std::optional<std::string> latest_save() const;
  std::optional<std::string> latest_recording() const;
  /// The latest first.
  std::vector<std::string> saves() const;

  /// Makes the folder if `path` is in it. A failure shows when the file is written.
  void make_room_for(const std::string& path) const;

 private:
  std::string unused_name(std::string_view extension) const;
  std::optional<std::string> latest(std::string_view ending) const;

  std::string folder_;
  std::string name_;
  std::string world_;
  std::string begun_;
  int world_number_ = 1;
  std::string other_name_;
};

}  // namespace talus
