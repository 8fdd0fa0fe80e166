#include "talus/client/first_person_camera.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace talus {
namespace {

constexpr float steepest_pitch = 1.56F;
constexpr double glide_seconds = 0.07;

float limit_pitch(float pitch) { return std::clamp(pitch, -steepest_pitch, steepest_pitch); }

}  // namespace

FirstPersonCamera::FirstPersonCamera(const Viewpoint& start)
    : eye_(start.position),
      yaw_(std::atan2(start.look.x, -start.look.z)),
      pitch_(limit_pitch(std::atan2(start.look.y, std::hypot(start.look.x, start.look.z)))) {}

void FirstPersonCamera::turn(Vec2 motion) {
  yaw_ = std::remainder(yaw_ + motion.x * radians_per_count, 2 * std::numbers::pi_v<float>);
  pitch_ = limit_pitch(pitch_ - motion.y * radians_per_count);
}

void FirstPersonCamera::follow(const PlayerState& player, double fraction, double elapsed) {
  const DVec3 feet = glm::mix(player.previous, player.position, fraction);
  if (player.grounded && !player.flying) lag_ += feet_height_.value_or(feet.y) - feet.y;
  lag_ = std::clamp(lag_ * std::exp(-elapsed / glide_seconds), -player_step_height, player_height - player_eye_height);
  feet_height_ = feet.y;
  eye_ = feet + DVec3(0, player_eye_height + lag_, 0);
}

void FirstPersonCamera::move_to(const DVec3& eye) {
  eye_ = eye;
  feet_height_.reset();
}

Viewpoint FirstPersonCamera::view() const { return {eye_, ahead() * std::cos(pitch_) + Vec3(0, std::sin(pitch_), 0)}; }

Vec3 FirstPersonCamera::ahead() const { return {std::sin(yaw_), 0, -std::cos(yaw_)}; }

Vec3 FirstPersonCamera::right() const { return {std::cos(yaw_), 0, std::sin(yaw_)}; }

}  // namespace talus
