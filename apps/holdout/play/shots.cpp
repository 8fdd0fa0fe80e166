#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr double shot_girth = 0.2;     // Metres. It forgives a near miss.
constexpr double least_flight = 0.45;  // Seconds, of what is lobbed.
constexpr double widest_blast = 16;
constexpr double ground_grip = 0.7;  // The share of its speed along a surface that a bounce leaves.

// How far along a ray a box begins.
std::optional<double> entry_into(const DBox& box, const DVec3& from, const DVec3& way, double range) {
  double enters = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (way[axis] == 0) {
      if (from[axis] < box.min[axis] || from[axis] > box.max[axis]) return std::nullopt;
      continue;
    }
    const double low = (box.min[axis] - from[axis]) / way[axis];
    const double high = (box.max[axis] - from[axis]) / way[axis];
    enters = std::max(enters, std::min(low, high));
    range = std::min(range, std::max(low, high));
  }
  return enters <= range ? std::optional(enters) : std::nullopt;
}

struct Contact {
  double distance = 0;
  std::optional<RayHit> voxel;
  Enemy* enemy = nullptr;
  bool hero = false;
};

std::optional<Contact> first_contact(const Arena& arena, const Shot& shot, const DVec3& way, double range) {
  std::optional<Contact> first;
  if (const auto hit = arena.simulation.raycast(shot.at, way, range)) first = {range = hit->distance, hit};
  if (shot.hostile) {
    const auto entry = entry_into(arena.hero_box(), shot.at, way, range);
    return entry ? Contact{.distance = *entry, .hero = true} : first;
  }
  const DVec3 end = shot.at + way * range;
  for (const ActorId id :
       arena.simulation.actors().overlapping(DBox{glm::min(shot.at, end), glm::max(shot.at, end)}.grown(shot_girth))) {
    Enemy* enemy = arena.state.enemy(id);
    if (enemy == nullptr || enemy->vitals.health <= 0) continue;
    if (const auto entry = entry_into(arena.actor(id).box().grown(shot_girth), shot.at, way, range))
      first = {.distance = range = *entry, .enemy = enemy};
  }
  return first;
}

void splash(const Arena& arena, const Shot& shot, const Weapon& weapon) {
  const auto harm = [&](const DBox& box) {
    return weapon.damage * std::max(1 - distance_to(box, shot.at) / weapon.splash, 0.0);
  };
  if (shot.hostile) {
    if (arena.can_see(shot.at, arena.hero_box().centre())) arena.hurt_hero(harm(arena.hero_box()));
    for (Turret& turret : arena.state.turrets) turret.vitals.health -= harm(arena.actor(turret.actor).box());
  } else {
    for (const ActorId id : arena.simulation.actors().in_range(shot.at, weapon.splash)) {
      if (Enemy* enemy = arena.state.enemy(id)) arena.hurt(*enemy, harm(arena.actor(id).box()));
    }
  }
  std::ignore = arena.simulation.damage(Sphere{shot.at, 0.7 * weapon.splash}, weapon.chipping);
}

void strike(const Arena& arena, const Shot& shot, const std::optional<Contact>& contact) {
  const Weapon& weapon = arena.rules.weapons[shot.weapon];
  const Perks perks = shot.hostile ? Perks() : arena.state.hero.perks;
  const DVec2 knock = direction_of(on_map(shot.velocity)) * weapon.knock;
  if (weapon.splash > 0) {
    splash(arena, shot, weapon);
  } else if (contact && contact->enemy != nullptr && weapon.damage > 0) {
    arena.hurt(*contact->enemy, weapon.damage * perks.damage, knock);
  } else if (contact && contact->hero) {
    arena.hurt_hero(weapon.damage, knock);
  } else if (contact && contact->voxel) {
    arena.chip(*contact->voxel, weapon.chipping);
  }
  if (weapon.blast.x > 0) {
    arena.blast(shot.at, {std::min(weapon.blast.x * perks.blast, widest_blast), weapon.blast.y});
  } else if (contact && contact->enemy == nullptr) {
    arena.note({Happening::Kind::struck, shot.at, contact->voxel ? DVec3(contact->voxel->normal) : up, shot.weapon});
  }
}

// Returns whether it goes on.
bool fly(const Arena& arena, Shot& shot) {
  const Weapon& weapon = arena.rules.weapons[shot.weapon];
  if (weapon.lob > 0) shot.velocity.y = std::max(shot.velocity.y - gravity * tick_seconds, -100.0);
  const DVec3 way = direction_of(shot.velocity);
  const double range = glm::length(shot.velocity) * tick_seconds;
  const auto contact = way != DVec3(0) ? first_contact(arena, shot, way, range) : std::nullopt;
  shot.at += way * (contact ? contact->distance : range);
  if (contact && contact->voxel) shot.at += DVec3(contact->voxel->normal) * 0.02;
  const bool bounces = contact && contact->voxel && weapon.bounce > 0;
  if (bounces) {
    const DVec3 normal = contact->voxel->normal;
    const DVec3 into = normal * glm::dot(shot.velocity, normal);
    shot.velocity = (shot.velocity - into) * ground_grip - into * weapon.bounce;
  }
  if (--shot.life > 0 && (!contact || bounces)) return true;
  strike(arena, shot, contact);
  return false;
}

}  // namespace

void fire(const Arena& arena, int weapon, const DVec3& from, const DVec3& target, bool hostile) {
  const Weapon& rules = arena.rules.weapons[weapon];
  DVec3 velocity = direction_of(target - from) * rules.speed;
  if (rules.lob > 0) {
    const DVec3 way = (target - from) * (rules.lob / std::max(glm::distance(target, from), rules.lob));
    const double seconds = std::max(glm::length(way) / rules.speed, least_flight);
    velocity = way / seconds + up * (gravity * seconds / 2);
  }
  for (int pellet = 0; pellet < rules.pellets; ++pellet) {
    // Less up and down than sideways, or half of a spread would go into the ground.
    const DVec3 stray = arena.scatter() * DVec3(1, 0.4, 1) * (rules.spread * glm::length(velocity));
    arena.state.shots.push_back({weapon, rules.life, from, velocity + stray, hostile});
  }
  arena.note({Happening::Kind::fired, from, direction_of(velocity), weapon});
}

void step_shots(const Arena& arena) {
  std::vector<Shot> flying;
  for (Shot& shot : arena.state.shots) {
    if (fly(arena, shot)) flying.push_back(shot);
  }
  arena.state.shots = std::move(flying);
}

}  // namespace holdout
