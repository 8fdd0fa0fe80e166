#include <numeric>

#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr double forgetting_distance = 90;  // Metres.
constexpr int upgrades_offered = 3;
constexpr int sunburn_ticks = 60 * ticks_per_second;
constexpr int hardest_night = 60;  // Later ones are no worse.

// `factor` for each night after `first`.
double compounded(double factor, int night, int first) {
  double product = 1;
  for (int i = first; i < std::min(night, hardest_night); ++i) product *= factor;
  return product;
}

// On natural ground if it can find any, and at last on anything, the bed of the sea too.
std::optional<DVec3> find_lair(const Arena& arena) {
  constexpr int tries = 12;
  for (int tried = 1; tried <= tries; ++tried) {
    const DVec2 way = direction_of(on_map(arena.scatter()));
    const DVec3 above = arena.player().position + from_map(way * arena.between(arena.rules.waves.distance), 40);
    const std::optional<RayHit> hit = arena.simulation.raycast(above, -up, 80);
    if (!hit || hit->distance == 0) continue;
    const bool natural =
        arena.simulation.world().palette().material(hit->voxel).span == 0 && !arena.is_wet(hit->at + up * 0.5);
    if (natural || tried == tries) return hit->at;
  }
  return std::nullopt;
}

void spawn_some(const Arena& arena, int count) {
  const Clock& clock = arena.state.clock;
  const int night = clock.phase == Phase::night ? clock.night : 0;
  const auto odds_of = [&](const Species& species) { return species.from_night <= night ? species.odds : 0; };
  double total = 0;
  for (const Species& species : arena.rules.enemies) total += odds_of(species);
  for (int i = 0; i < count && total > 0; ++i) {
    double roll = arena.between({0, total});
    const auto species =
        std::ranges::find_if(arena.rules.enemies, [&](const Species& one) { return (roll -= odds_of(one)) < 0; });
    const std::optional<DVec3> lair = find_lair(arena);
    if (lair && species != arena.rules.enemies.end())
      std::ignore = add_enemy(arena, static_cast<int>(species - arena.rules.enemies.begin()), *lair);
  }
}

void bury_the_dead(const Arena& arena) {
  State& state = arena.state;
  for (Enemy& enemy : state.enemies) {
    const Actor& actor = arena.actor(enemy.actor);
    const bool is_boss = enemy.actor == state.clock.boss;
    if (enemy.vitals.health <= 0) {
      ++state.score.kills;
      arena.drop(arena.species(enemy).drops, actor.box().centre());
      arena.note({Happening::Kind::killed, actor.position, from_map(enemy.vitals.knock), enemy.species});
      if (is_boss) {
        state.clock.boss = 0;
        state.clock.left = std::min(state.clock.left, 6 * ticks_per_second);
      }
    } else if (glm::distance(actor.position, arena.player().position) < forgetting_distance) {
      continue;
    } else if (is_boss) {
      // Nobody outruns her.
      if (const auto lair = find_lair(arena)) std::ignore = arena.simulation.actors().place(enemy.actor, *lair);
      continue;
    }
    TALUS_ASSERT(arena.simulation.actors().remove(std::exchange(enemy.actor, 0)));
  }
  std::erase_if(state.enemies, [](const Enemy& enemy) { return enemy.actor == 0; });
}

void fall_to_night(const Arena& arena) {
  Clock& clock = arena.state.clock;
  const Waves& waves = arena.rules.waves;
  clock.phase = Phase::night;
  clock.left = waves.night;
  clock.next_spawn = waves.night_gap;
  clock.boss_due = clock.night % waves.boss_night == 0;
  spawn_some(arena, static_cast<int>(waves.at_dusk.x + waves.at_dusk.y * std::min(clock.night, hardest_night)));
  arena.note({Happening::Kind::dusk, arena.player().position, {}, clock.night});
}

void break_to_day(const Arena& arena) {
  Clock& clock = arena.state.clock;
  const Waves& waves = arena.rules.waves;
  clock.celebrating = clock.night == waves.boss_night;
  clock.won = clock.won || clock.celebrating;
  clock.phase = Phase::day;
  clock.left = waves.day;
  clock.next_spawn = 3 * waves.day_gap;
  arena.note({Happening::Kind::dawn, arena.player().position, {}, clock.night++});
  for (Enemy& enemy : arena.state.enemies) enemy.vitals.burning = sunburn_ticks;
  Vitals& vitals = arena.state.hero.vitals;
  vitals.health = std::min(vitals.health + arena.rules.hero.healing, vitals.most);

  clock.offers.resize(arena.rules.upgrades.size());
  std::iota(clock.offers.begin(), clock.offers.end(), 0);
  for (int i = 0; i < upgrades_offered; ++i)
    std::swap(clock.offers[i], clock.offers[i + arena.state.random.below(static_cast<int>(clock.offers.size()) - i)]);
  clock.offers.resize(upgrades_offered);
}

void summon_boss(const Arena& arena) {
  Clock& clock = arena.state.clock;
  const std::optional<DVec3> lair = find_lair(arena);
  if (!lair) return;
  clock.boss = add_enemy(arena, arena.rules.waves.boss, *lair).value_or(0);
  clock.boss_due = false;
  arena.note({Happening::Kind::boss, *lair, {}, arena.rules.waves.boss});
}

}  // namespace

Result<ActorId> add_enemy(const Arena& arena, int species, const DVec3& feet) {
  const Species& kind = arena.rules.enemies[species];
  const Result<ActorId> actor =
      arena.simulation.actors().add(feet, {.size = {kind.size.x, kind.size.y, kind.size.x},
                                           .step_height = kind.bulldozes ? 2 * step_height : step_height,
                                           .push_in = std::min(1 / kind.weight, 1.0),
                                           .look = std::string(unseen_look)});
  TALUS_TRY(actor);
  const Waves& waves = arena.rules.waves;
  const double health = kind.health * compounded(waves.toughening, arena.state.clock.night, waves.boss_night);
  arena.state.enemies.push_back({.actor = *actor,
                                 .species = species,
                                 .vitals = {health, health},
                                 .speed = arena.between(kind.speed),
                                 .special = ticks_per_second,
                                 .brood = kind.brood.every});
  return actor;
}

void begin_game(const Arena& arena) {
  Hero& hero = arena.state.hero;
  hero.vitals = {arena.rules.hero.health, arena.rules.hero.health};
  for (const Item& item : arena.rules.items) hero.stock.push_back(item.start);
  arena.state.input.aim = arena.player().position + chest + DVec3(0, 0, 4);
  arena.state.clock = {.phase = Phase::day, .left = arena.rules.waves.day, .next_spawn = arena.rules.waves.day_gap};
  spawn_some(arena, arena.rules.waves.at_start);
}

void step_waves(const Arena& arena) {
  Clock& clock = arena.state.clock;
  const Waves& waves = arena.rules.waves;
  bury_the_dead(arena);
  if (arena.state.hero.vitals.health <= 0) {
    clock.phase = Phase::dead;
    TALUS_ASSERT(arena.simulation.player().walk(DVec2(0)));
    return;
  }
  const bool night = clock.phase == Phase::night;
  count_down(clock.left);
  count_down(clock.next_spawn);
  if (clock.next_spawn == 0) {
    const double gap = night ? waves.night_gap * compounded(waves.quickening, clock.night, 1) : waves.day_gap;
    clock.next_spawn = std::max(static_cast<int>(gap), ticks_per_second / 4);
    if (std::ssize(arena.state.enemies) < (night ? waves.night_most : waves.day_most)) spawn_some(arena, 1);
  }
  if (clock.boss_due && clock.left < waves.night * 3 / 5) summon_boss(arena);
  if (clock.left > 0 || clock.boss != 0 || clock.boss_due) return;
  night ? break_to_day(arena) : fall_to_night(arena);
}

void choose_upgrade(const Arena& arena, int upgrade) {
  const Upgrade& chosen = arena.rules.upgrades[upgrade];
  Hero& hero = arena.state.hero;
  if (chosen.health > 0) hero.vitals.health = hero.vitals.most += chosen.health;
  for (const auto perk :
       {&Perks::damage, &Perks::speed, &Perks::blast, &Perks::mining, &Perks::turret_cooldown, &Perks::magnet})
    hero.perks.*perk = std::min(hero.perks.*perk * chosen.perks.*perk, 1000.0);
  for (const Amount& gift : chosen.gives) arena.give(gift);
  arena.state.clock.offers.clear();
}

}  // namespace holdout
