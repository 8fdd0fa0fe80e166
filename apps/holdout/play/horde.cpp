#include "play/horde.hpp"

#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr int ticks_between_ways = 15;
constexpr int emerging_ticks = 30;
constexpr int ticks_between_blows = 40;
constexpr int patient_ticks = 8;          // Before it takes what is ahead for a wall.
constexpr double noticing_distance = 22;  // Metres, by day.
// A new player who walks out of the gate is still reading the hints.
constexpr int grace_ticks = 40 * ticks_per_second;
constexpr double noticing_distance_in_grace = 7;
constexpr double arms_length = 0.45;
constexpr double knock_kept = 0.86;  // In each tick on the ground.

// One enemy's tick.
class Mind {
 public:
  Mind(const Arena& arena, Enemy& enemy)
      : arena_(arena),
        enemy_(enemy),
        kind_(arena.species(enemy)),
        body_(arena.actor(enemy.actor)),
        hero_(arena.hero_box().centre()),
        distance_(glm::distance(on_map(hero_), on_map(body_.position))),
        to_hero_(direction_of(on_map(hero_ - body_.position))) {}

  void think() {
    for (std::int32_t* timer : {&enemy_.cooldown, &enemy_.special, &enemy_.brood, &enemy_.vitals.stagger})
      count_down(*timer);
    const double notices = arena_.state.score.ticks < grace_ticks ? noticing_distance_in_grace : noticing_distance;
    enemy_.roused = enemy_.roused || distance_ < notices || arena_.state.clock.phase == Phase::night;
    DVec2 way(0);
    if (++enemy_.age > emerging_ticks && enemy_.roused) {
      way = choose_way();
      attack();
    }
    const bool swims = kind_.flies == 0 && arena_.is_wet(body_.position + up * (0.6 * kind_.size.y));
    const bool staggers = enemy_.vitals.stagger > 0 && kind_.weight < 3;
    const DVec2 stride = way * (enemy_.speed * (swims ? 0.6 : 1) * (staggers ? 0.3 : 1));
    const DVec2 wanted = body_.walk;
    const bool held_up = way != DVec2(0) && glm::dot(on_map(body_.velocity), wanted) < 0.3 * glm::dot(wanted, wanted);
    enemy_.blocked = held_up ? enemy_.blocked + 1 : std::max(enemy_.blocked - 4, 0);
    std::ignore = arena_.simulation.actors().walk(enemy_.actor, stride + enemy_.vitals.knock);
    const bool flung = !body_.grounded && !swims && kind_.flies == 0;
    enemy_.vitals.knock *= glm::length(enemy_.vitals.knock) < 0.1 ? 0 : flung && !held_up ? 0.99 : knock_kept;

    if (kind_.flies > 0) return fly(held_up);
    if (swims) leap(held_up ? 9 : 1.2);
    if (kind_.climb > 0 && held_up && enemy_.vitals.stagger == 0) leap(kind_.climb);
    if (enemy_.blocked >= patient_ticks) batter(way);
  }

 private:
  void leap(double velocity) const { std::ignore = arena_.simulation.actors().leap(enemy_.actor, velocity); }
  bool sees_hero() const { return arena_.can_see(body_.position + up * (0.8 * kind_.size.y), hero_); }

  // The next step of its way, if it has one left.
  const DVec3* next_step() {
    for (; enemy_.steps_left > 0; --enemy_.steps_left) {
      const DVec3& step = enemy_.steps[enemy_.steps_left - 1];
      if (glm::distance(on_map(step), on_map(body_.position)) > 0.35) return &step;
    }
    return nullptr;
  }

  DVec2 choose_way() {
    if (kind_.flies > 0) {
      const DVec2 aside(-to_hero_.y, to_hero_.x);
      // It veers off after a bite, and weaves as it comes.
      const double weave = (enemy_.age / 35 + enemy_.actor) % 2 == 0 ? 0.5 : -0.5;
      return direction_of((enemy_.cooldown > 0 ? -0.6 : 1) * to_hero_ + aside * (distance_ > 3 ? weave : 0));
    }
    if (distance_ < kind_.keeps.y && sees_hero()) return distance_ < kind_.keeps.x ? -to_hero_ : DVec2(0);
    if (body_.box().grown(0.1).overlaps(arena_.hero_box())) return DVec2(0);
    const DVec3* step = next_step();
    return step != nullptr ? direction_of(on_map(*step - body_.position)) : to_hero_;
  }

  void fly(bool held_up) const {
    const double wanted = distance_ > 4 || enemy_.cooldown > 0 ? arena_.player().position.y + kind_.flies : hero_.y;
    const bool low = is_solid(arena_.voxel(body_.position - up * 0.8)) && distance_ > 4;
    const double rise = held_up ? 6 : low ? 1 : std::clamp(3 * (wanted - body_.position.y), -4.0, 6.0);
    leap(rise + gravity * tick_seconds / 2);
  }

  // Wears down what is before it, from the height of its next step.
  void batter(const DVec2& way) {
    const int period = kind_.bulldozes ? ticks_between_blows / 2 : ticks_between_blows;
    if (enemy_.blocked < patient_ticks + period) return;
    enemy_.blocked = patient_ticks;
    const DVec3* step = next_step();
    const double rise = step != nullptr && step->y > body_.position.y + 0.5 && kind_.climb == 0 ? step_height : 0;
    const double size = arena_.simulation.world().voxel_size();
    DBox ahead = body_.box().grown(-0.04).moved(from_map(way * 0.4, rise));
    if (kind_.bulldozes) ahead.max.y += size;
    std::ignore = arena_.simulation.damage(in_metres(voxels_touching(ahead, size), size),
                                           kind_.battering * period * tick_seconds);
    arena_.note({Happening::Kind::attacked, ahead.centre(), from_map(way), enemy_.species});
  }

  void strike() {
    const DBox arms = body_.box().grown(arms_length);
    const auto turret = std::ranges::find_if(
        arena_.state.turrets, [&](const Turret& one) { return arms.overlaps(arena_.actor(one.actor).box()); });
    if (arms.overlaps(arena_.hero_box()) && sees_hero()) {
      arena_.hurt_hero(kind_.damage, to_hero_ * std::min(3 + kind_.damage / 3, 14.0));
    } else if (turret != arena_.state.turrets.end()) {
      turret->vitals.health -= kind_.damage;
    } else {
      return;
    }
    enemy_.cooldown = kind_.cooldown;
    arena_.note({Happening::Kind::attacked, body_.box().centre(), from_map(to_hero_), enemy_.species});
  }

  void attack() {
    if (enemy_.cooldown == 0 && kind_.damage > 0) strike();
    if (enemy_.special > 0) return;
    if (kind_.weapon != none) {
      const Weapon& weapon = arena_.rules.weapons[kind_.weapon];
      if (distance_ > (weapon.lob > 0 ? weapon.lob : noticing_distance)) return;
      fire(arena_, kind_.weapon, body_.position + up * kind_.size.y, hero_ - up * 0.5, true);
      enemy_.special = static_cast<int>(weapon.cooldown * arena_.between({0.75, 1.25}));
    } else if (distance_ > kind_.pounce.x && distance_ < kind_.pounce.y && body_.grounded && sees_hero()) {
      leap(5.5);
      enemy_.vitals.knock = to_hero_ * distance_;
      enemy_.special = 2 * ticks_per_second;
    }
  }

  const Arena& arena_;
  Enemy& enemy_;
  const Species& kind_;
  const Actor& body_;
  DVec3 hero_;
  double distance_;  // On the map.
  DVec2 to_hero_;
};

void give_birth(const Arena& arena) {
  // By index, since each birth may move the list.
  for (std::size_t i = 0; i < arena.state.enemies.size(); ++i) {
    Enemy& mother = arena.state.enemies[i];
    const Species::Brood& brood = arena.species(mother).brood;
    if (brood.enemy == none || mother.brood > 0) continue;
    mother.brood = brood.every;
    const DVec3 at = arena.actor(mother.actor).position;
    for (int born = 0; born < brood.count && std::ssize(arena.state.enemies) < 2 * arena.rules.waves.night_most; ++born)
      std::ignore = add_enemy(arena, brood.enemy, at + from_map(on_map(arena.scatter())));
  }
}

}  // namespace

void Horde::forget() {
  grid_.forget();
  fields_.clear();
}

void Horde::find_ways(const Arena& arena, int species) {
  const Species& kind = arena.rules.enemies[species];
  const auto asks = [&](const Enemy& enemy) { return enemy.species == species && enemy.roused; };
  if (kind.flies > 0 || kind.bulldozes || std::ranges::none_of(arena.state.enemies, asks)) return;
  const Gait gait{(kind.speed.x + kind.speed.y) / 2, kind.battering, kind.climb};
  FlowField& field = fields_.try_emplace(species, gait).first->second;
  grid_.follow(arena.simulation.world(), arena.player().position);
  field.lead_to(grid_, arena.player().position);
  for (Enemy& enemy : arena.state.enemies) {
    if (!asks(enemy)) continue;
    enemy.steps_left = static_cast<std::int32_t>(field.steps_from(arena.actor(enemy.actor).position, enemy.steps));
    std::reverse(enemy.steps.begin(), enemy.steps.begin() + enemy.steps_left);
  }
}

void Horde::step(const Arena& arena) {
  // Species take turns, so that no tick has all the searches.
  for (auto species = static_cast<int>(arena.simulation.tick() % ticks_between_ways);
       species < std::ssize(arena.rules.enemies); species += ticks_between_ways)
    find_ways(arena, species);
  for (Enemy& enemy : arena.state.enemies) Mind(arena, enemy).think();
  give_birth(arena);
}

}  // namespace holdout
