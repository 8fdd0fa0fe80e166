#pragma once

#include "play/state.hpp"
#include "talus/sim/simulation.hpp"

namespace holdout {

inline constexpr double gravity = 20;        ///< m/s². More than the Earth's, or 1 m blocks would seem to float.
inline constexpr double step_height = 1.05;  ///< Metres.
inline constexpr DVec3 up{0, 1, 0};
inline constexpr DVec3 chest{0, 1.1, 0};  ///< From the hero's feet.

inline DVec2 on_map(const DVec3& point) { return {point.x, point.z}; }
inline DVec3 from_map(const DVec2& point, double y = 0) { return {point.x, y, point.y}; }

/// Zero for what is too short to have a direction.
template <class Vector>
Vector direction_of(const Vector& vector) {
  const double length = glm::length(vector);
  return length > 1e-9 ? vector / length : Vector(0);
}

inline void count_down(std::int32_t& timer) { timer = std::max(timer - 1, 0); }

/// A running game in its world, and the small deeds that its parts share. The player exists, as does the actor of each
/// enemy and turret.
struct Arena {
  Simulation& simulation;
  const Rules& rules;
  State& state;
  std::vector<Happening>& happenings;

  const PlayerState& player() const { return *simulation.player().state(); }
  DBox hero_box() const;
  const Actor& actor(ActorId id) const { return *simulation.actors().find(id); }
  const Species& species(const Enemy& enemy) const { return rules.enemies[enemy.species]; }
  Voxel voxel(const DVec3& point) const;
  bool is_wet(const DVec3& point) const;
  bool can_see(const DVec3& from, const DVec3& to) const;

  double between(const DVec2& range) const { return glm::mix(range.x, range.y, double{state.random.unit()}); }
  /// Evenly from within the unit ball.
  DVec3 scatter() const;

  void note(Happening happening) const;
  /// `knock` is m/s for a weight of 1.
  void hurt(Enemy& enemy, double damage, const DVec2& knock = DVec2(0)) const;
  /// A dash dodges it.
  void hurt_hero(double damage, const DVec2& knock = DVec2(0)) const;
  void give(const Amount& amount) const;
  /// Each with its chance.
  void drop(const std::vector<Amount>& loot, const DVec3& at) const;
  /// Wears one voxel, and drops its loot if that breaks it. Returns whether it did.
  bool chip(const RayHit& hit, double amount) const;
  /// Nothing happens outside the world.
  void blast(const DVec3& at, const DVec2& radius_and_power) const;
};

DBox hero_box_at(const DVec3& feet);

}  // namespace holdout
