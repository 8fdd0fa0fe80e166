#pragma once

#include "host/open_world.hpp"

namespace talus {

/// The worlds that are loaded beside the present one, and the portal to one of them. All are numbered from 1 in the
/// order in which they were loaded. The present world belongs to the caller.
class OtherWorlds {
 public:
  /// Opens the portal onto a level, which is loaded with the present voxel size and seed unless it has been. Fails if
  /// all would need more than `budget` megabytes of terrain. Returns the number of its world.
  Result<int> open_portal(const std::string& level, OpenWorld& present, const WorldMaker& maker, double budget,
                          std::vector<std::string>& warnings);
  void close_portal() { portal_.reset(); }

  int count() const { return static_cast<int>(worlds_.size()); }
  int present_number() const { return present_ + 1; }
  /// 0 if it is not loaded.
  int number_of(const std::string& level, const OpenWorld& present) const;
  const std::optional<Portal>& portal() const { return portal_; }
  /// These two need an open portal.
  int number_beyond() const { return beyond_ + 1; }
  OpenWorld& beyond() const { return *worlds_[beyond_]; }

  /// Whether the player, or the camera if there is none, has come through the portal since the last call.
  bool has_crossed(OpenWorld& present);
  void forget_traveller() { last_eye_.reset(); }
  /// Takes the camera through the portal, and the player too: as it moves if `walking`, and otherwise to the camera.
  void pass_through(std::unique_ptr<OpenWorld>& present, bool walking);
  /// To where that world was left.
  void go_to(int number, std::unique_ptr<OpenWorld>& present);

 private:
  std::vector<std::unique_ptr<OpenWorld>> worlds_ = std::vector<std::unique_ptr<OpenWorld>>(1);  // Null at `present_`.
  int present_ = 0;
  int beyond_ = 0;
  std::optional<Portal> portal_;
  std::optional<DVec3> last_eye_;
};

}  // namespace talus
