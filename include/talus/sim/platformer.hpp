#pragma once

#include <string>

#include "talus/world/system.hpp"

namespace talus {

class Simulation;
struct Events;

/// What a ground pound does where it lands.
enum class Pound : std::uint8_t { crater, blast, mound };

/// Digs, blasts or raises the ground under `feet`. It does nothing outside the world.
void strike_ground(Simulation& simulation, const DVec3& feet, Pound pound);

struct PlatformerState {
  enum class Move : std::uint8_t {
    stand,
    run,
    fall,
    swim,
    jump,
    double_jump,
    triple_jump,
    wall_slide,
    wall_kick,
    wind_up,  ///< It hangs in the air before a pound.
    pound,
    recover,  ///< From a pound.
  };

  bool on = false;
  bool blasts = false;  ///< Pounds make blasts, and not craters.
  Move move = Move::stand;
  std::int32_t ticks = 0;       ///< Since the move began.
  std::int32_t kick_ticks = 0;  ///< Left of a kick.
  DVec2 facing{0, -1};          ///< A unit vector along x and z.
  double walked = 0;            ///< Metres.
  std::string look;             ///< For whoever draws it.
};

std::string_view name_of(PlatformerState::Move move);

/// The moves of a platform game. While it is on, it steers the player, so it steps before that.
class Platformer final : public System {
 public:
  static constexpr double run_speed = 7.5;  ///< m/s.
  /// Metres: a jump, the second and the third of a run of them, and a kick off a wall.
  static constexpr std::array<double, 4> jump_heights{1.5, 2.4, 3.8, 2};
  static constexpr int kick_duration = 18;  ///< Ticks.

  /// `simulation` must outlive it.
  explicit Platformer(Simulation& simulation) : simulation_(simulation) {}

  std::string_view name() const override { return "platformer"; }
  int version() const override { return 1; }
  void step() override;
  void visit(StateVisitor& visitor) override;

  const PlatformerState& state() const { return state_; }
  /// Either way, the player stops. It rests while there is no player, or that flies.
  void turn_on(bool on);
  void choose_blasts(bool blasts) { state_.blasts = blasts; }
  void dress(std::string look) { state_.look = std::move(look); }

  /// The way (x, z) to run, which holds until changed. A length of 1 or more is full speed.
  Result<> run(const DVec2& way);
  /// It is remembered for a moment, so one that comes just before a landing counts.
  void jump();
  /// In the air.
  void pound() { wants_pound_ = true; }
  /// Sends the body in front flying, the slower the heavier it is.
  void kick() { wants_kick_ = true; }

 private:
  using Move = PlatformerState::Move;

  void begin(Move move);
  double gravity() const;
  void leap(Move move, double height);
  void on_ground();
  void in_air();
  void pound_on();
  void steer(double acceleration);
  void kick_ahead();

  Simulation& simulation_;
  PlatformerState state_;
  DVec2 stick_{0};
  DVec2 velocity_{0};
  DVec2 off_wall_{0};  // The normal of the wall that it last slid down.
  // Ticks that are left of each chance.
  std::int32_t jump_wanted_ = 0;
  std::int32_t footing_ = 0;  // To jump although the ground has just ended.
  std::int32_t wall_grip_ = 0;
  std::int32_t rhythm_ = 0;  // To make the next jump a higher one.
  std::int32_t jumps_ = 0;   // In this run of them.
  bool wants_pound_ = false;
  bool wants_kick_ = false;
};

}  // namespace talus
