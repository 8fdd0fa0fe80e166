#include "talus/physics/player.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "physics/character/walk.hpp"
#include "physics/destruction/blast.hpp"
#include "physics/vectors.hpp"
#include "talus/world/detail/checks.hpp"

namespace talus {
namespace {

constexpr DVec3 half_size(player_width / 2, player_height / 2, player_width / 2);
constexpr DVec3 feet_to_centre(0, player_height / 2, 0);

constexpr double terminal_speed = 120;  // m/s.
constexpr double thrown_kept = 0.8;     // In each tick on the ground.
constexpr double shove_force = 1200;    // N.
constexpr double shove_height = 0.3;    // Metres above the feet: low, so that a crate slides rather than tips.

constexpr double floating_depth = 1.4;  // Metres at which buoyancy cancels weight: the eyes are just clear.
constexpr double swimming_depth = 1.2;
constexpr double wading_slowdown = 0.45;  // At swimming depth.
constexpr double fluid_drag = 3.5;        // 1/s, wholly under.
constexpr double bank_vault = 1.75;       // A swimmer's jump is this much faster with a bank to push on.

SweptBox box_within(Physics& physics, const DVec3& centre, const DVec3& reach) {
  return {half_size, physics.obstacles({centre - half_size - reach, centre + half_size + reach})};
}

Result<> check_speed(double speed) {
  if (std::abs(speed) <= Player::max_speed) return {};
  return fail("the player moves at up to {} m/s on each axis, not {}", Player::max_speed, speed);
}

}  // namespace

Result<> Player::walk(const DVec2& velocity) {
  TALUS_TRY(check_speed(velocity.x));
  TALUS_TRY(check_speed(velocity.y));
  walk_ = velocity;
  return {};
}

Result<> Player::rise(double velocity) {
  return check_speed(velocity).transform([&] { rise_ = velocity; });
}

Result<> Player::place(const DVec3& feet) {
  TALUS_TRY(check_body_point(feet));
  state_ = {.position = feet, .previous = feet, .flying = state_ && state_->flying};
  thrown_ = DVec2(0);
  const DVec3 centre = feet + feet_to_centre;
  const auto ground = drop(box_within(physics_, centre, DVec3(ground_probe)), centre, ground_probe).ground;
  state_->grounded = ground && !state_->flying;
  standing_on_ = state_->grounded ? ground->volume : terrain_id;
  return {};
}

void Player::fly(bool flying) {
  TALUS_ASSERT(state_.has_value());
  if (std::exchange(state_->flying, flying) == flying) return;
  state_->velocity.y = 0;
  state_->grounded = false;
  standing_on_ = terrain_id;
}

Result<> Player::leap(double velocity) {
  if (!state_) misused("leap: there is no player");
  TALUS_TRY(check_speed(velocity));
  state_->velocity.y = velocity;
  state_->grounded = state_->grounded && velocity <= 0;
  return {};
}

Result<> Player::ride(const DVec3& feet) {
  TALUS_TRY(check_body_point(feet));
  state_ = {.position = feet, .previous = feet, .flying = true};
  walk_ = thrown_ = DVec2(0);
  rise_ = 0;
  standing_on_ = terrain_id;
  return {};
}

void Player::step() {
  if (!state_) return;
  state_->previous = state_->position;
  state_->swimming = !state_->flying && immersion_.depth > swimming_depth;
  if (state_->flying) {
    state_->velocity = {walk_.x, rise_, walk_.y};
    state_->position += state_->velocity * tick_seconds;
  } else if (free_from_overlap()) {
    move();
  }
  jump_ = false;
  immersion_ = {};
  state_->position = glm::clamp(state_->position, -world_limit, world_limit);
}

// Returns whether the player is free. From deep underground that takes several ticks.
bool Player::free_from_overlap() {
  DVec3 centre = state_->position + feet_to_centre;
  if (world_.bounded()) {
    // Back from a flight outside the world.
    const DBox room = in_metres(world_.limits(), world_.voxel_size());
    const DVec3 margin = glm::min(half_size, room.size() / 2.0);
    centre = glm::max(centre, room.min + margin);
    centre = glm::min(centre, DVec3(room.max.x - margin.x, centre.y, room.max.z - margin.z));
  }
  const Escape escaped = escape(std::bind_front(box_within, std::ref(physics_)), centre);
  state_->position = escaped.centre - feet_to_centre;
  if (escaped.rose) state_->velocity.y = 0;
  if (!escaped.free) state_->grounded = false;
  return escaped.free;
}

DVec3 Player::velocity_of_ground() const {
  const auto body = physics_.body(standing_on_);
  if (!body) return DVec3(0);
  return {body->velocity + glm::cross(body->spin, Vec3(state_->position - body->position))};
}

double Player::vertical_acceleration() const {
  const double gravity = physics_.settings().gravity;
  if (immersion_.depth == 0) return -gravity;
  const double drag = fluid_drag * immersion_.depth / player_height;
  const double speed = state_->velocity.y;
  if (state_->swimming && rise_ != 0) return 2 * drag * (rise_ - speed);
  // Faster than a swimmer, drag grows with the square of speed: a dive from any height is short.
  const double braking = std::min(drag * std::max(1.0, -speed / 4), 0.5 / tick_seconds);
  return gravity * (immersion_.depth / floating_depth - 1) - braking * speed;
}

void Player::move() {
  PlayerState& state = *state_;
  const double gravity = physics_.settings().gravity;
  const DVec3 carried = velocity_of_ground();
  if (state.grounded) thrown_ = glm::length(thrown_) > 0.1 ? thrown_ * thrown_kept : DVec2(0);
  const double wetness = std::min(immersion_.depth / swimming_depth, 1.0);
  thrown_ *= 1 - wetness * fluid_drag * tick_seconds;
  const DVec2 own = walk_ * (1 - wading_slowdown * wetness) + thrown_ + immersion_.current * wetness;
  const DVec3 stride = DVec3(own.x + carried.x, 0, own.y + carried.z) * tick_seconds;
  const bool jumps = jump_ && (state.grounded || state.swimming);
  if (jumps) state.velocity.y = std::sqrt(2 * std::max(gravity, 1.0) * jump_height) + std::max(carried.y, 0.0);
  if (jumps && state.swimming && wall()) state.velocity.y *= bank_vault;
  const double acceleration = vertical_acceleration();
  const bool on_foot = state.grounded && !jumps && acceleration <= 0;
  const double next_rise = std::clamp(state.velocity.y + acceleration * tick_seconds, -terminal_speed, terminal_speed);
  const double rise = (state.velocity.y + next_rise) / 2 * tick_seconds;

  const DVec3 start = state.position + feet_to_centre;
  const Stride tried{stride, rise, on_foot, step_height_};
  const auto [across, end] = take_stride(box_within(physics_, start, tried.reach()), start, tried);

  state.position = end.centre - feet_to_centre;
  state.grounded = end.ground.has_value();
  wall_ = across.wall ? across.wall->normal : DVec3(0);
  standing_on_ = end.ground ? end.ground->volume : terrain_id;
  state.velocity = across.wall ? (across.centre - start) / tick_seconds : stride / tick_seconds;
  state.velocity.y = end.ground ? 0 : end.wall ? (end.centre.y - across.centre.y) / tick_seconds : next_rise;
  if (across.wall && across.wall->volume != terrain_id && across.wall->volume != standing_on_) {
    shove(across.wall->volume, -across.wall->normal);
  }
}

void Player::shove(VolumeId body, const DVec3& direction) {
  const auto state = physics_.body(body);
  const DVec3 level(direction.x, 0, direction.z);
  const double closing = glm::dot(DVec3(walk_.x, 0, walk_.y) - DVec3(state->velocity), level);
  if (closing <= 0 || state->traits.kinematic) return;
  const double impulse = std::min(shove_force * tick_seconds, state->mass * closing / 4);
  TALUS_ASSERT(physics_.apply_impulse(body, Vec3(level * impulse),
                                      state_->position + level * half_size.x + DVec3(0, shove_height, 0)));
}

void Player::feel(const Explosion& explosion) {
  if (!state_ || state_->flying) return;
  const DVec3 away = state_->position + feet_to_centre - explosion.at;
  const double falloff = 1 - glm::length(away) / (push_reach * explosion.radius);
  if (!(falloff > 0)) return;
  const DVec3 kick = DVec3(direction_or_up(Vec3(away))) * (max_push_speed * vigour(explosion) * falloff);
  thrown_ += DVec2(kick.x, kick.z);
  // Always a little upwards, so that the ground does not stop the flight at once.
  state_->velocity.y += std::max(kick.y, glm::length(kick) / 3);
  state_->grounded = false;
}

void Player::visit(StateVisitor& visitor) {
  bool exists = state_.has_value();
  PlayerState state = state_.value_or(PlayerState());
  visitor(exists, walk_, thrown_, rise_, jump_, wall_, standing_on_);
  visitor(state.position, state.previous, state.velocity, state.grounded, state.flying, state.swimming);
  visitor.expect(max_component(glm::abs(state.position)) < 2 * world_limit && glm::length(walk_) < 2 * max_speed &&
                     glm::length(state.velocity) < 10 * max_speed && glm::length(thrown_) < 10 * max_speed &&
                     std::abs(rise_) <= max_speed && glm::length(wall_) < 2,
                 "the player is out of bounds or too fast");
  state_ = exists ? std::optional(state) : std::nullopt;
}

}  // namespace talus
