#pragma once

#include <optional>

#include "talus/physics/physics.hpp"

namespace talus {

/// The player: a swept box that walks on the terrain and on bodies. There is none until `place` is called.
/// Calls fail for a position or a speed that is out of range.
class Player final : public System {
 public:
  static constexpr double max_speed = 1000;  ///< m/s on each axis.
  static constexpr double jump_height = 1.25;

  /// Both must outlive it.
  Player(const World& world, Physics& physics) : world_(world), physics_(physics) {}

  std::string_view name() const override { return "player"; }
  int version() const override { return 1; }
  void step() override;
  void visit(StateVisitor& visitor) override;

  const std::optional<PlayerState>& state() const { return state_; }

  /// Creates or moves the player, at rest. A buried one rises to free space in the next ticks.
  Result<> place(const DVec3& feet);
  /// Metres. It is no part of the state, so a game sets it when it makes its system.
  void set_step_height(double height) { step_height_ = height; }
  /// The horizontal velocity (x, z) that holds until changed.
  Result<> walk(const DVec2& velocity);
  /// The vertical velocity while flying or swimming.
  Result<> rise(double velocity);
  /// Takes effect in the next tick, if the player is then on the ground or swimming.
  void jump() { jump_ = true; }
  /// For these two the player must exist. `velocity` is upwards, from now on, wherever it is.
  void fly(bool flying);
  Result<> leap(double velocity);
  /// Creates or moves the player, who then hangs there and touches nothing, as when flying.
  Result<> ride(const DVec3& feet);
  /// The normal of the wall that it pressed on in the last tick, if any.
  std::optional<DVec3> wall() const { return wall_ != DVec3(0) ? std::optional(wall_) : std::nullopt; }

 private:
  friend class Simulation;

  struct Immersion {
    double depth = 0;
    DVec2 current{0};
  };

  /// For the coming tick: the metres of the player's height that are in a fluid, and the fluid's velocity (x, z).
  void immerse(double depth, const DVec2& current) { immersion_ = {depth, current}; }
  /// Throws the player away from an explosion that is near.
  void feel(const Explosion& explosion);
  double vertical_acceleration() const;
  bool free_from_overlap();
  DVec3 velocity_of_ground() const;
  void move();
  void shove(VolumeId body, const DVec3& direction);

  const World& world_;
  Physics& physics_;
  std::optional<PlayerState> state_;
  double step_height_ = player_step_height;
  DVec2 walk_{0};
  DVec2 thrown_{0};  // Horizontal velocity from blasts, which the ground soon takes away.
  double rise_ = 0;
  bool jump_ = false;
  DVec3 wall_{0};
  Immersion immersion_;
  VolumeId standing_on_ = terrain_id;
};

}  // namespace talus
