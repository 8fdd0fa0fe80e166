#pragma once

#include <optional>
#include <string>
#include <vector>

#include "talus/core/embedded.hpp"
#include "talus/core/error.hpp"
#include "talus/core/math.hpp"

namespace talus::embedded {
std::span<const EmbeddedFile> holdout_rules();
}

// rules.json, as it was read. Names have become indices, and seconds ticks; docs/holdout.md describes each key.
namespace holdout {

using namespace talus;

inline constexpr int none = -1;

struct Amount {
  int item = 0;
  int count = 1;
  double chance = 1;
};

struct HeroRules {
  double health, speed, jump, dash_speed;
  int dash_ticks, dash_cooldown;
  double reach, mining;
  int mining_ticks;
  double safe_fall, magnet;
  int medkit;
  double healing;
};

struct Item {
  std::string name;
  std::string label;
  int start;
  bool shown;
};

struct Weapon {
  std::string name;
  std::string look;
  int cooldown, pellets, life;
  double damage, speed, spread, chipping, knock, kick, lob, bounce, splash;
  DVec2 blast;  ///< Radius and power.
};

struct Slot {
  std::string label;
  std::string icon;
  int weapon;
  std::string block;
  bool turret;
  int uses;
};

struct TurretRules {
  int weapon;
  double health, range;
  int rounds;
  DVec2 blast;
};

struct Block {
  std::string material;
  std::vector<Amount> drops;
  std::vector<Amount> one_of;
  double ignites;
};

struct Recipe {
  Amount makes;
  std::vector<Amount> from;
};

struct Species {
  struct Brood {
    int enemy = none;
    int count = 0;
    int every = 0;
  };

  std::string name;
  std::string label;
  std::string sprite;
  double card, odds;
  int from_night;
  double health;
  DVec2 speed, size;
  double weight, damage;
  int cooldown;
  double battering, climb, flies;
  bool bulldozes;
  DVec2 pounce, keeps;
  int weapon;
  std::vector<Amount> drops;
  Brood brood;
};

struct Waves {
  int day, night, at_start;
  DVec2 at_dusk;
  int day_gap, night_gap;
  double quickening, toughening;
  int day_most, night_most;
  DVec2 distance;
  int boss, boss_night;
};

/// Factors, which upgrades multiply.
struct Perks {
  double damage = 1;
  double speed = 1;
  double blast = 1;
  double mining = 1;
  double turret_cooldown = 1;
  double magnet = 1;
};

struct Upgrade {
  std::string label;
  std::string text;
  std::string icon;
  double health;
  Perks perks;
  std::vector<Amount> gives;
};

struct Rules {
  static constexpr std::size_t max_bytes = 1 << 20;

  /// An error names the place and the cause.
  static Result<Rules> parse(std::string_view text);

  std::string text;
  HeroRules hero{};
  std::vector<Item> items;
  std::vector<Weapon> weapons;
  std::vector<Slot> hotbar;
  TurretRules turret{};
  std::vector<Block> blocks;
  std::vector<Recipe> recipes;
  std::vector<Species> enemies;
  Waves waves{};
  std::vector<Upgrade> upgrades;

  /// Null for a material that has no entry.
  const Block* block(std::string_view material) const;
  Result<int> item(std::string_view name) const;
  Result<int> species(std::string_view name) const;
};

}  // namespace holdout
