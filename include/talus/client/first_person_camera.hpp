#pragma once

#include <optional>

#include "talus/physics/states.hpp"

namespace talus {

/// Looks through a player's eyes.
class FirstPersonCamera {
 public:
  static constexpr float radians_per_count = 0.0025F;

  explicit FirstPersonCamera(const Viewpoint& start);

  /// `motion` is in counts of the mouse, right and down. It stops just short of straight up and down.
  void turn(Vec2 motion);

  /// Moves the eye to where the player is at `fraction` of the last tick, `elapsed` seconds after the previous call.
  /// The eye glides over the steps that the feet take at once.
  void follow(const PlayerState& player, double fraction, double elapsed);

  void move_to(const DVec3& eye);

  Viewpoint view() const;
  /// Level unit vectors.
  Vec3 ahead() const;
  Vec3 right() const;

 private:
  DVec3 eye_;
  float yaw_;    // Radians to the right of -z.
  float pitch_;  // Radians above the horizon.
  std::optional<double> feet_height_;
  double lag_ = 0;  // Metres that the eye is above its place.
};

}  // namespace talus
