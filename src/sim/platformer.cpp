#include "talus/sim/platformer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "talus/sim/simulation.hpp"

namespace talus {
namespace {

constexpr double heaviness = 2.4;           // Times gravity: a jump that is true to life feels like floating.
constexpr double ground_acceleration = 42;  // m/s², as is the next.
constexpr double air_acceleration = 18;
constexpr double sliding_speed = 2.2;  // m/s, as are the next four.
constexpr double wall_kick_speed = 6;
constexpr double pounding_speed = 24;
constexpr double triple_jump_speed = 3;  // The least run-up.
constexpr double kicked_speed = 11;
constexpr double strongest_kick = 4000;  // N·s.
constexpr double kick_reach = 0.9;       // Metres beyond the player's box.

constexpr int grace_ticks = 7;
constexpr int rhythm_ticks = 14;
constexpr int wind_up_ticks = 14;
constexpr int recovery_ticks = 16;
constexpr int unsteered_ticks = 14;  // After a wall kick, or holding on towards the wall would undo it.

DVec3 along_ground(const DVec2& way) { return {way.x, 0, way.y}; }

}  // namespace

void strike_ground(Simulation& simulation, const DVec3& feet, Pound pound) {
  const World& world = simulation.world();
  // Among large voxels each is still at least one deep.
  const double least = 1.2 * world.voxel_size();
  if (pound == Pound::blast) {
    std::ignore = simulation.blast({feet, std::max(2.5, 1.5 * least)});
  } else if (pound == Pound::crater) {
    constexpr double radius = 1.3;
    std::ignore = simulation.carve(Sphere{feet + DVec3(0, radius - std::max(0.5, least), 0), radius + least / 8});
  } else {
    constexpr double radius = 1.8;
    const std::optional<RayHit> ground = simulation.raycast(feet + DVec3(0, 0.1, 0), {0, -1, 0}, 1);
    const bool suits = ground && ground->volume == terrain_id && !world.palette().material(ground->voxel).explosive;
    const Voxel voxel = suits ? world.palette().sound(ground->voxel) : world.palette().plain("dirt").value();
    std::ignore = simulation.pour(Sphere{feet + DVec3(0, std::max(1.2, least) - radius, 0), radius}, voxel);
  }
}

std::string_view name_of(PlatformerState::Move move) {
  constexpr std::array names{"stand",       "run",        "fall",      "swim",    "jump",  "double_jump",
                             "triple_jump", "wall_slide", "wall_kick", "wind_up", "pound", "recover"};
  return names.at(static_cast<std::size_t>(move));
}

void Platformer::turn_on(bool on) {
  if (std::exchange(state_.on, on) == on) return;
  begin(Move::stand);
  stick_ = velocity_ = DVec2(0);
  jump_wanted_ = jumps_ = 0;
  std::ignore = simulation_.player().walk(velocity_);
}

Result<> Platformer::run(const DVec2& way) {
  if (!std::isfinite(glm::length(way))) return fail("the way to run must be finite");
  stick_ = way / glm::max(glm::length(way), 1.0);
  return {};
}

void Platformer::jump() { jump_wanted_ = grace_ticks; }

void Platformer::begin(Move move) {
  if (std::exchange(state_.move, move) != move) state_.ticks = 0;
}

double Platformer::gravity() const { return simulation_.physics().settings().gravity; }

void Platformer::leap(Move move, double height) {
  begin(move);
  const double pull = heaviness * std::max(gravity(), 1.0);
  // The added weight comes in steps between ticks, so the first half of one is taken off now.
  std::ignore =
      simulation_.player().leap(std::sqrt(2 * pull * height) - (heaviness - 1) * gravity() * tick_seconds / 2);
  jump_wanted_ = footing_ = wall_grip_ = rhythm_ = 0;
}

void Platformer::step() {
  Player& player = simulation_.player();
  const bool pounds = std::exchange(wants_pound_, false);
  const bool kicks = std::exchange(wants_kick_, false);
  if (!state_.on || !player.state() || player.state()->flying) return;
  state_.ticks = std::min(state_.ticks + 1, 1 << 20);
  if (const std::optional<DVec3>& wall = player.wall(); wall && !player.state()->grounded) {
    const DVec2 normal(wall->x, wall->z);
    velocity_ -= normal * std::min(glm::dot(velocity_, normal) + 1, 0.0);
  }
  const bool pounding = state_.move >= Move::wind_up;
  if (player.state()->swimming) {
    begin(Move::swim);
    steer(air_acceleration);
    if (std::exchange(jump_wanted_, 0) > 0) player.jump();
  } else if (pounding) {
    pound_on();
  } else if (player.state()->grounded) {
    on_ground();
  } else if (pounds) {
    begin(Move::wind_up);
    pound_on();
  } else {
    in_air();
  }
  if (kicks && state_.kick_ticks == 0 && !pounding) kick_ahead();
  std::ignore = player.walk(velocity_);
  state_.walked += glm::length(velocity_) * tick_seconds;
  for (std::int32_t* left : {&jump_wanted_, &footing_, &wall_grip_, &rhythm_, &state_.kick_ticks})
    *left = std::max(*left - 1, 0);
}

void Platformer::steer(double acceleration) {
  const DVec2 change = stick_ * run_speed - velocity_;
  const double most = acceleration * tick_seconds;
  velocity_ += change * (most / std::max(glm::length(change), most));
  if (glm::length(stick_) > 0.01 && glm::length(velocity_) > 0.01) state_.facing = glm::normalize(velocity_);
}

void Platformer::on_ground() {
  if (state_.move == Move::jump || state_.move == Move::double_jump) rhythm_ = rhythm_ticks;
  if (rhythm_ == 0) jumps_ = 0;
  footing_ = grace_ticks;
  steer(ground_acceleration);
  begin(velocity_ == DVec2(0) ? Move::stand : Move::run);
  if (jump_wanted_ == 0) return;
  if (jumps_ == 2 && glm::length(velocity_) < triple_jump_speed) jumps_ = 0;
  leap(std::array{Move::jump, Move::double_jump, Move::triple_jump}[jumps_ % 3], jump_heights[jumps_ % 3]);
  jumps_ = jumps_ % 3 + 1;
}

void Platformer::in_air() {
  Player& player = simulation_.player();
  const PlayerState& now = *player.state();
  // A ledge that only the feet brush is no wall.
  const std::optional<DVec3>& wall = player.wall();
  const DVec3 chest = now.position + DVec3(0, 0.6 * player_height, 0);
  const bool clings = wall && std::abs(wall->y) < 0.5 && simulation_.raycast(chest, -*wall, player_width);
  if (clings) {
    off_wall_ = glm::normalize(DVec2(wall->x, wall->z));
    wall_grip_ = grace_ticks;
  }
  if (jump_wanted_ > 0 && footing_ > 0) {
    jumps_ = 1;
    return leap(Move::jump, jump_heights[0]);
  }
  if (jump_wanted_ > 0 && wall_grip_ > 0) {
    velocity_ += off_wall_ * (wall_kick_speed - glm::dot(velocity_, off_wall_));
    state_.facing = glm::normalize(velocity_);
    state_.ticks = jumps_ = 0;
    return leap(Move::wall_kick, jump_heights[3]);
  }
  if (state_.move != Move::wall_kick || state_.ticks > unsteered_ticks) steer(air_acceleration);
  double rise = now.velocity.y - (heaviness - 1) * gravity() * tick_seconds;
  if (clings && rise < 0) {
    begin(Move::wall_slide);
    rise = std::max(rise, -sliding_speed);
    state_.facing = -off_wall_;
    jumps_ = 0;
  } else if (state_.move < Move::jump || state_.move == Move::wall_slide) {
    begin(Move::fall);
    jumps_ = 0;
  }
  std::ignore = player.leap(rise);
}

void Platformer::pound_on() {
  Player& player = simulation_.player();
  velocity_ = DVec2(0);
  if (state_.move == Move::recover) {
    if (state_.ticks >= recovery_ticks) begin(Move::stand);
    // A blast throws whoever is near, and far too high with no added weight.
    if (!player.state()->grounded)
      std::ignore = player.leap(player.state()->velocity.y - (heaviness - 1) * gravity() * tick_seconds);
  } else if (state_.move == Move::wind_up && state_.ticks < wind_up_ticks) {
    std::ignore = player.leap(gravity() * tick_seconds / 2);
  } else if (!player.state()->grounded) {
    begin(Move::pound);
    std::ignore = player.leap(-pounding_speed);
  } else {
    begin(Move::recover);
    const Pound chosen = state_.blasts ? Pound::blast : Pound::crater;
    strike_ground(simulation_, player.state()->position, std::exchange(jumps_, 0) == 3 ? Pound::mound : chosen);
  }
}

void Platformer::kick_ahead() {
  state_.kick_ticks = kick_duration;
  const DVec3 ahead = along_ground(state_.facing);
  const DVec3 foot =
      simulation_.player().state()->position + ahead * (player_width + kick_reach) / 2.0 + DVec3(0, 0.55, 0);
  const DBox reached = DBox{foot, foot}.grown(kick_reach / 2);
  Physics& physics = simulation_.physics();
  std::vector<VolumeId> struck;
  for (const Obstacle& obstacle : physics.obstacles(reached)) struck.push_back(obstacle.volume);
  std::ranges::sort(struck);
  struck.erase(std::ranges::unique(struck).begin(), struck.end());
  const DVec3 way = glm::normalize(ahead + DVec3(0, 0.6, 0));
  for (const VolumeId id : struck) {
    if (const std::optional<BodyState> body = physics.body(id); body && !body->traits.kinematic) {
      const DVec3 near_its_middle = glm::mix(body->position, foot, 0.05);
      TALUS_ASSERT(
          physics.apply_impulse(id, Vec3(way * std::min(body->mass * kicked_speed, strongest_kick)), near_its_middle));
    }
  }
}

void Platformer::visit(StateVisitor& visitor) {
  visitor(state_.on, state_.blasts, state_.move, state_.ticks, state_.kick_ticks, state_.facing, state_.walked);
  visitor.text(state_.look);
  visitor(stick_, velocity_, off_wall_, jump_wanted_, footing_, wall_grip_, rhythm_, jumps_, wants_pound_, wants_kick_);
  const int least = std::min({state_.ticks, state_.kick_ticks, jump_wanted_, footing_, wall_grip_, rhythm_, jumps_});
  visitor.expect(state_.move <= Move::recover && least >= 0 && jumps_ <= 3 && state_.ticks <= 1 << 20 &&
                     glm::length(stick_) + glm::length(state_.facing) + glm::length(off_wall_) < 4 &&
                     glm::length(velocity_) < Player::max_speed,
                 "the platformer's move or speed");
}

}  // namespace talus
