#include "host/other_worlds.hpp"

#include <cmath>
#include <filesystem>
#include <numbers>

#include "talus/gen/level.hpp"

namespace talus {
namespace {

constexpr DVec3 feet_to_eye(0, player_eye_height, 0);
constexpr double sill_search = 5;  // Metres above and below a portal in which it finds the ground to stand on.
constexpr double megabytes_a_chunk = 0.05;

// Of the pool, for its nets at the highest quality: each level of detail has a disc of chunks, or a ball indoors.
double terrain_megabytes(const OpenWorld& world) {
  const gen::DetailPlan& plan = world.level->appearance().detail;
  const double levels = std::max(std::log2(plan.coarsest_voxel / world.origin->voxel_size), 0.0) + 1;
  const double radius = 2 * std::min(plan.split, 4.5) + 1;
  const bool is_roofed = world.level->appearance().roofed;
  return levels * std::numbers::pi * radius * radius * (is_roofed ? radius : 1) * megabytes_a_chunk;
}

DVec3 level_heading(const Vec3& look) {
  const DVec3 flat(look.x, 0, look.z);
  return glm::length(flat) > 1e-6 ? glm::normalize(flat) : DVec3(0, 0, -1);
}

Portal::End end_ahead_of(const OpenWorld& world) {
  const DVec3 heading = level_heading(world.camera.look);
  const DVec3 in_sight = world.camera.position + DVec3(world.camera.look) * Portal::distance;
  // Someone who stands on the ground and looks up still wants to walk through.
  for (const DVec3& eye : {in_sight, world.camera.position + heading * Portal::distance}) {
    // From the eye's height first, so that indoors it does not stand on the roof.
    for (const double above : {0.0, sill_search}) {
      const auto ground = world.simulation.raycast(eye + DVec3(0, above, 0), {0, -1, 0}, sill_search);
      if (ground && ground->distance > 0) return {ground->at + feet_to_eye, heading};
    }
  }
  return {in_sight, heading};
}

bool is_level_of(const OpenWorld& world, const std::string& level) {
  std::error_code ignored;
  return world.origin->level == level || std::filesystem::equivalent(world.origin->level, level, ignored);
}

}  // namespace

int OtherWorlds::number_of(const std::string& level, const OpenWorld& present) const {
  for (int index = 0; index < count(); ++index) {
    if (index != present_ && is_level_of(*worlds_[index], level)) return index + 1;
  }
  return is_level_of(present, level) ? present_number() : 0;
}

Result<int> OtherWorlds::open_portal(const std::string& level, OpenWorld& present, const WorldMaker& maker,
                                     double budget, std::vector<std::string>& warnings) {
  int number = number_of(level, present);
  if (number == present_number()) return fail("{} is the level of this world already", level);
  if (number == 0) {
    WorldMaker::Made opened = maker.open({level, present.origin->voxel_size, present.origin->seed}, warnings);
    TALUS_TRY(opened);
    double taken = 0;
    for (const std::unique_ptr<OpenWorld>& world : worlds_) taken += terrain_megabytes(world ? *world : present);
    if (const double needed = terrain_megabytes(**opened); taken + needed > budget) {
      return fail(
          "{} does not fit: it needs about {:.0f} MB for its terrain, and what is loaded takes {:.0f} of the {:.0f} "
          "that \"terrain_memory\" allows",
          level, needed, taken, budget);
    }
    worlds_.push_back(std::move(*opened));
    number = count();
  }
  beyond_ = number - 1;
  portal_ = {end_ahead_of(present), {beyond().camera.position, level_heading(beyond().camera.look)}};
  return number;
}

bool OtherWorlds::has_crossed(OpenWorld& present) {
  const std::optional<PlayerState>& player = present.simulation.player().state();
  const DVec3 eye = player ? player->position + feet_to_eye : present.camera.position;
  const std::optional<DVec3> earlier = std::exchange(last_eye_, eye);
  return portal_ && earlier && portal_->is_crossed(*earlier, eye);
}

void OtherWorlds::pass_through(std::unique_ptr<OpenWorld>& present, bool walking) {
  OpenWorld& next = beyond();
  next.camera = portal_->carried(present->camera);
  if (const std::optional<PlayerState>& state = present->simulation.player().state()) {
    Player& player = next.simulation.player();
    const DVec3 velocity = walking ? portal_->turned(state->velocity) : DVec3(0);
    if (walking) next.camera.position = portal_->carried(state->position) + feet_to_eye;
    std::ignore = player.place(next.camera.position - feet_to_eye);
    std::ignore = player.walk({velocity.x, velocity.z});
    player.fly(state->flying || !walking);
  }
  go_to(number_beyond(), present);
}

void OtherWorlds::go_to(int number, std::unique_ptr<OpenWorld>& present) {
  if (number == present_number()) return;
  Player& left = present->simulation.player();
  std::ignore = left.walk(DVec2(0));
  std::ignore = left.rise(0);
  if (portal_ && number == number_beyond()) {
    portal_ = {portal_->there, portal_->here};
    beyond_ = present_;
  } else {
    portal_.reset();
  }
  worlds_[std::exchange(present_, number - 1)] = std::move(present);
  present = std::move(worlds_[present_]);
}

}  // namespace talus
