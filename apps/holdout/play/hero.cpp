#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr int footing_ticks = 6;
constexpr int building_ticks = 7;
constexpr int lacking_ticks = 30;
constexpr double hero_knock_kept = 0.85;  // In each tick.
constexpr double harm_of_falling = 4;     // For each m/s that is not safe.
constexpr double fastest_run = 60;        // m/s.

DVec3 middle_of(const IVec3& cell, double voxel_size) { return (DVec3(cell) + 0.5) * voxel_size; }

void run(const Arena& arena) {
  Hero& hero = arena.state.hero;
  Input& input = arena.state.input;
  const HeroRules& rules = arena.rules.hero;
  const PlayerState body = arena.player();
  Player& player = arena.simulation.player();
  if (input.dashed > 0 && hero.dash_cooldown == 0) {
    input.dashed = 0;
    hero.dashing = rules.dash_ticks;
    hero.dash_cooldown = rules.dash_cooldown;
    hero.dash_way = direction_of(input.move != DVec2(0) ? input.move : on_map(input.aim - body.position));
    arena.note({Happening::Kind::dashed, body.position, from_map(hero.dash_way)});
  }
  const double speed = std::min(rules.speed * hero.perks.speed, fastest_run);
  std::ignore =
      player.walk((hero.dashing > 0 ? hero.dash_way * rules.dash_speed : input.move * speed) + hero.vitals.knock);
  hero.vitals.knock *= glm::length(hero.vitals.knock) > 0.1 ? hero_knock_kept : 0;
  hero.walked += glm::length(on_map(body.position - body.previous));

  if (body.grounded) hero.footing = footing_ticks;
  if (body.swimming && (input.jumped > 0 || player.wall())) {
    player.jump();
    input.jumped = 0;
  } else if (input.jumped > 0 && hero.footing > 0) {
    std::ignore = player.leap(rules.jump);
    input.jumped = hero.footing = 0;
  }
  if (body.grounded) arena.hurt_hero(harm_of_falling * (hero.fall_speed - rules.safe_fall));
  hero.fall_speed = -body.velocity.y;
}

// A fallen thing that is in the way, or else the voxel pointed at, or else the first on the way there.
std::optional<RayHit> find_block_to_mine(const Arena& arena) {
  const Input& input = arena.state.input;
  const World& world = arena.simulation.world();
  const DVec3 from = arena.player().position + chest;
  const bool points = input.face != IVec3(0);
  const DVec3 way = direction_of((points ? middle_of(input.block, world.voxel_size()) : input.aim) - from);
  const auto hit = way != DVec3(0) ? arena.simulation.raycast(from, way, arena.rules.hero.reach) : std::nullopt;
  if ((hit && hit->volume != terrain_id) || !points ||
      !is_in_reach(arena.rules, arena.player().position, input.block, world.voxel_size()))
    return hit;
  const Voxel voxel = world.voxel(input.block);
  if (!is_solid(voxel)) return std::nullopt;
  return RayHit{.at = (DVec3(input.block) + 0.5 + DVec3(input.face) / 2.0) * world.voxel_size(),
                .normal = input.face,
                .cell = input.block,
                .voxel = voxel};
}

void mine(const Arena& arena) {
  const std::optional<RayHit> hit = find_block_to_mine(arena);
  if (!hit) return;
  arena.state.hero.cooldown = arena.rules.hero.mining_ticks;
  arena.note({Happening::Kind::swung, hit->at, hit->normal, hit->voxel});
  if (arena.chip(*hit, arena.rules.hero.mining * arena.state.hero.perks.mining)) ++arena.state.score.mined;
}

bool build(const Arena& arena, const Slot& slot) {
  const Input& input = arena.state.input;
  const World& world = arena.simulation.world();
  const IVec3 cell = input.block + input.face;
  const DBox room = in_metres({cell, cell + 1}, world.voxel_size());
  if (input.face == IVec3(0) || !is_in_reach(arena.rules, arena.player().position, cell, world.voxel_size()) ||
      !is_solid(world.voxel(input.block)) || is_solid(world.voxel(cell)) ||
      room.grown(-0.01).overlaps(arena.hero_box()) || !arena.simulation.actors().overlapping(room.grown(-0.01)).empty())
    return false;
  const auto place = [&](Voxel voxel) { return arena.simulation.fill(room, voxel); };
  if (slot.turret ? !add_turret(arena, from_map(on_map(room.centre()), room.min.y))
                  : !world.palette().plain(slot.block).and_then(place))
    return false;
  ++arena.state.score.built;
  arena.state.hero.cooldown = slot.turret ? lacking_ticks : building_ticks;
  arena.note({Happening::Kind::built, room.centre()});
  return true;
}

void use(const Arena& arena) {
  Hero& hero = arena.state.hero;
  const Slot& slot = arena.rules.hotbar[hero.slot];
  const DVec3 hand = arena.player().position + chest;
  if (slot.uses != none && hero.stock[slot.uses] <= 0) {
    hero.cooldown = lacking_ticks;
    return arena.note({Happening::Kind::lacked, hand, {}, slot.uses});
  }
  if (slot.weapon != none) {
    fire(arena, slot.weapon, hand, arena.state.input.aim, false);
    hero.cooldown = arena.rules.weapons[slot.weapon].cooldown;
  } else if (!build(arena, slot)) {
    return;
  }
  if (slot.uses != none) --hero.stock[slot.uses];
}

}  // namespace

bool is_in_reach(const Rules& rules, const DVec3& feet, const IVec3& cell, double voxel_size) {
  return glm::distance(feet + chest, middle_of(cell, voxel_size)) <= rules.hero.reach;
}

void step_hero(const Arena& arena) {
  Hero& hero = arena.state.hero;
  Input& input = arena.state.input;
  run(arena);
  if (hero.cooldown == 0) {
    const bool mines = std::exchange(input.mined, 0) > 0 || input.mine;
    const bool uses = std::exchange(input.used, 0) > 0 || input.use;
    if (uses) use(arena);
    if (mines && hero.cooldown == 0) mine(arena);
  }
  for (std::int32_t* timer : {&hero.cooldown, &hero.dashing, &hero.dash_cooldown, &hero.footing, &hero.vitals.stagger,
                              &input.used, &input.mined, &input.jumped, &input.dashed})
    count_down(*timer);
}

void heal(const Arena& arena) {
  Hero& hero = arena.state.hero;
  const int medkit = arena.rules.hero.medkit;
  if (hero.stock[medkit] <= 0)
    return arena.note({Happening::Kind::lacked, arena.player().position + chest, {}, medkit});
  if (hero.vitals.health >= hero.vitals.most) return;
  --hero.stock[medkit];
  hero.vitals.health = std::min(hero.vitals.health + arena.rules.hero.healing, hero.vitals.most);
  hero.vitals.burning = 0;
  arena.note({Happening::Kind::healed, arena.player().position + chest});
}

void craft(const Arena& arena, const Recipe& recipe) {
  if (!arena.state.can_afford(recipe)) return;
  for (const Amount& cost : recipe.from) arena.state.hero.stock[cost.item] -= cost.count;
  arena.give(recipe.makes);
  ++arena.state.score.crafted;
  arena.note({Happening::Kind::crafted, arena.player().position + chest, {}, recipe.makes.item});
}

}  // namespace holdout
