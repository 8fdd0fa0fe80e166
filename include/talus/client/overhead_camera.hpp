#pragma once

#include <optional>

#include "talus/core/math.hpp"

namespace talus {

class Level;

/// Looks down on a character from a distance, and leads towards where that aims. Where the ground rises behind, it
/// looks down more steeply, and then comes nearer. From afar it looks out to the horizon. What still hides the
/// character is a `Cutaway`'s business.
class OverheadCamera {
 public:
  static constexpr double nearest = 18;  ///< Metres.
  static constexpr double farthest = 180;

  /// To the right, in radians. It eases there.
  void turn(double angle) { wanted_yaw_ += angle; }
  /// By steps of a wheel, inwards.
  void zoom(int steps);
  /// The next `follow` goes straight to its place.
  void jump() { centre_.reset(); }

  /// `elapsed` is the seconds since the last call.
  Viewpoint follow(const Level& level, const DVec3& target, const DVec3& aim, double elapsed);

  /// The unit vector (x, z) that is up in the picture.
  DVec2 ahead() const;
  DVec2 right() const { return {-ahead().y, ahead().x}; }

 private:
  double wanted_yaw_ = 0;  // Radians to the right of -z.
  double wanted_distance_ = 40;
  double yaw_ = 0;
  double pitch_ = 0;  // Radians below the horizon.
  double distance_ = 0;
  std::optional<DVec3> centre_;
};

}  // namespace talus
