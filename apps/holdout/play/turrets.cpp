#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr DVec3 muzzle{0, 1.05, 0};
constexpr int looking_ticks = 10;  // Between searches that find nothing.

const Actor* nearest_in_sight(const Arena& arena, const DVec3& from) {
  const Actor* nearest = nullptr;
  double least = arena.rules.turret.range;
  for (const ActorId id : arena.simulation.actors().in_range(from, least)) {
    const Actor& actor = arena.actor(id);
    const double distance = glm::distance(from, actor.box().centre());
    if (distance >= least || arena.state.enemy(id) == nullptr || !arena.can_see(from, actor.box().centre())) continue;
    least = distance;
    nearest = &actor;
  }
  return nearest;
}

void keep_watch(const Arena& arena, Turret& turret) {
  count_down(turret.cooldown);
  count_down(turret.vitals.stagger);
  if (turret.cooldown > 0) return;
  const Weapon& weapon = arena.rules.weapons[arena.rules.turret.weapon];
  const DVec3 from = arena.actor(turret.actor).position + muzzle;
  const Actor* target = nearest_in_sight(arena, from);
  turret.cooldown = looking_ticks;
  if (target == nullptr) return;
  const DVec3 centre = target->box().centre();
  const DVec3 led = centre + from_map(on_map(target->velocity)) * (glm::distance(from, centre) / weapon.speed);
  if (led != from) turret.aim = direction_of(led - from);
  fire(arena, arena.rules.turret.weapon, from, led, false);
  turret.cooldown =
      std::max(static_cast<int>(std::min(weapon.cooldown * arena.state.hero.perks.turret_cooldown, 1e6)), 2);
  --turret.rounds;
}

}  // namespace

bool add_turret(const Arena& arena, const DVec3& feet) {
  const Result<ActorId> actor =
      arena.simulation.actors().add(feet, {.size = {0.8, 0.95, 0.8}, .push_in = 0, .look = std::string(unseen_look)});
  const TurretRules& rules = arena.rules.turret;
  if (actor) arena.state.turrets.push_back({*actor, {rules.health, rules.health}, rules.rounds});
  return actor.has_value();
}

void step_turrets(const Arena& arena) {
  const auto is_spent = [](const Turret& turret) { return turret.vitals.health <= 0 || turret.rounds <= 0; };
  for (Turret& turret : arena.state.turrets) {
    if (!is_spent(turret)) keep_watch(arena, turret);
    if (!is_spent(turret)) continue;
    const DVec3 at = arena.actor(turret.actor).position + muzzle;
    TALUS_ASSERT(arena.simulation.actors().remove(turret.actor));
    if (turret.vitals.health <= 0) arena.blast(at, arena.rules.turret.blast);
    // Half of what went into it is left as scrap.
    for (const Recipe& recipe : arena.rules.recipes) {
      const auto makes_it = [&](const Slot& slot) { return slot.turret && slot.uses == recipe.makes.item; };
      if (std::ranges::none_of(arena.rules.hotbar, makes_it)) continue;
      for (const Amount& part : recipe.from) arena.drop({{part.item, (part.count + 1) / 2}}, at);
    }
  }
  std::erase_if(arena.state.turrets, is_spent);
}

}  // namespace holdout
