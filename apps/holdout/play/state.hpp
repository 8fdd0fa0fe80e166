#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "play/rules.hpp"
#include "talus/core/hash.hpp"
#include "talus/physics/actors.hpp"

// All that a game's future depends on, beside the world. Timers count ticks down to 0.
namespace holdout {

/// What the player is doing. The first part holds until changed.
struct Input {
  DVec2 move{0};   ///< Along x and z; a length of 1 is full speed.
  DVec3 aim{0};    ///< A point.
  IVec3 block{0};  ///< The voxel pointed at, and the way to the one before it. There is none if that is zero.
  IVec3 face{0};
  bool use = false;
  bool mine = false;

  /// A press is remembered for a moment, so that none is lost between ticks or just before it is possible.
  std::int32_t used = 0;
  std::int32_t mined = 0;
  std::int32_t jumped = 0;
  std::int32_t dashed = 0;
};

/// What the hero, enemies and turrets have in common.
struct Vitals {
  double health = 0;
  double most = 0;
  DVec2 knock{0};  ///< m/s, which fades.
  std::int32_t stagger = 0;
  std::int32_t burning = 0;
  std::int32_t bruised = 0;  ///< Debris does no more harm.
};

struct Hero {
  Vitals vitals;
  Perks perks;
  std::vector<std::int32_t> stock;  ///< By item.
  std::int32_t slot = 0;
  std::int32_t cooldown = 0;
  std::int32_t dashing = 0;
  std::int32_t dash_cooldown = 0;
  std::int32_t footing = 0;  ///< To jump although the ground has just ended.
  DVec2 dash_way{0};
  double fall_speed = 0;
  double walked = 0;  ///< Metres.
};

struct Enemy {
  ActorId actor = 0;
  std::int32_t species = 0;
  Vitals vitals;
  double speed = 0;
  std::int32_t age = 0;
  std::int32_t cooldown = 0;
  std::int32_t special = 0;  ///< To its next pounce or shot.
  std::int32_t brood = 0;
  std::int32_t blocked = 0;  ///< Ticks for which it has got nowhere.
  std::int32_t steps_left = 0;
  std::array<DVec3, 3> steps{};  ///< The next is the last of those left.
  bool roused = false;
};

struct Turret {
  ActorId actor = 0;
  Vitals vitals;
  std::int32_t rounds = 0;
  std::int32_t cooldown = 0;
  DVec3 aim{0, 0, 1};
};

struct Shot {
  std::int32_t weapon = 0;
  std::int32_t life = 0;
  DVec3 at{0};
  DVec3 velocity{0};
  bool hostile = false;
};

struct Pickup {
  std::int32_t item = 0;
  std::int32_t count = 0;
  std::int32_t age = 0;
  DVec3 at{0};
  DVec3 velocity{0};
};

enum class Phase : std::uint8_t { unstarted, day, night, dead };

struct Clock {
  Phase phase = Phase::unstarted;
  std::int32_t night = 1;  ///< The one that is on or is coming.
  std::int32_t left = 0;   ///< Of the phase. A night then goes on while its boss lives.
  std::int32_t next_spawn = 0;
  ActorId boss = 0;
  bool boss_due = false;
  bool won = false;
  bool celebrating = false;
  std::vector<std::int32_t> offers;  ///< Upgrades, until one is chosen.
};

struct Score {
  std::int32_t ticks = 0;
  std::int32_t kills = 0;
  std::int32_t mined = 0;
  std::int32_t built = 0;
  std::int32_t crafted = 0;
};

struct State {
  std::shared_ptr<const Rules> rules;  ///< Null until a game starts.
  Random random{0};
  Input input;
  Hero hero;
  Clock clock;
  Score score;
  std::vector<Enemy> enemies;  ///< By ascending actor.
  std::vector<Turret> turrets;
  std::vector<Shot> shots;
  std::vector<Pickup> pickups;

  void visit(StateVisitor& visitor);
  bool is_running() const { return clock.phase == Phase::day || clock.phase == Phase::night; }
  bool can_afford(const Recipe& recipe) const;
  /// The time of day, from 0 to 24.
  double hour() const;
  /// Null if there is none.
  const Enemy* enemy(ActorId actor) const;
  Enemy* enemy(ActorId actor) { return const_cast<Enemy*>(std::as_const(*this).enemy(actor)); }
};

/// Something to show and to sound. It is no part of the state.
struct Happening {
  enum class Kind : std::uint8_t {
    fired,  ///< For these two, `what` is a weapon.
    struck,
    wounded,  ///< For these three, a species.
    killed,
    attacked,
    gained,  ///< An item.
    lacked,
    crafted,
    hurt,
    healed,
    dashed,
    swung,
    built,
    dusk,
    dawn,
    boss,
  };

  Kind kind = Kind::fired;
  DVec3 at{0};
  DVec3 way{0};
  int what = 0;
  double amount = 0;
  std::uint64_t tick = 0;
  std::uint64_t serial = 0;
};

/// What a snapshot holds of a game.
struct GameView {
  State state;
  std::vector<Happening> happenings;  ///< Of the last second and a half, oldest first.
};

}  // namespace holdout
