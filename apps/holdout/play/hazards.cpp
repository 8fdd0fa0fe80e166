#include "play/parts.hpp"
#include "talus/world/queries.hpp"

namespace holdout {
namespace {

constexpr double blast_reach = 1.7;  // Radii.
constexpr double harm_of_power = 7;
constexpr double hero_blast_share = 0.45;
constexpr double worst_blast_on_hero = 150;  // So that one mistake with TNT is not the last.
constexpr double throwing_speed = 14;        // m/s, as is the next.
constexpr double harmless_speed = 4.5;
constexpr double harm_of_momentum = 2.4;  // For each m/s, from a tonne.
constexpr double hero_debris_share = 0.5;
constexpr int bruised_ticks = 20;
constexpr int burning_ticks = 240;
constexpr int ticks_between_burns = 30;
constexpr double harm_of_burning = 7;
constexpr double hero_burning_share = 0.45;

void spill_fire(const Arena& arena, const Explosion& explosion, double radius) {
  Simulation& simulation = arena.simulation;
  std::ignore = simulation.ignite(Sphere{explosion.at, radius});
  const Result<Voxel> ember = simulation.world().palette().plain("ember");
  for (int spill = 0; spill < 3 && ember; ++spill) {
    const DVec3 way = direction_of(arena.scatter() - up * 0.6);
    const auto hit = way != DVec3(0) ? simulation.raycast(explosion.at, way, radius) : std::nullopt;
    if (hit && hit->volume == terrain_id) {
      const IVec3 cell = hit->cell + hit->face;
      std::ignore = simulation.pour(in_metres({cell, cell + 1}, simulation.world().voxel_size()), *ember);
    }
  }
}

void feel(const Arena& arena, const Explosion& explosion) {
  const double reach = blast_reach * explosion.radius;
  const auto share = [&](const DBox& box) { return std::max(1 - distance_to(box, explosion.at) / reach, 0.0); };
  const double harm = harm_of_power * explosion.power;
  const Block* charge = arena.rules.block(arena.simulation.world().palette().materials()[explosion.material].name);
  const bool burns = charge != nullptr && charge->ignites > 0;
  for (const ActorId id : arena.simulation.actors().in_range(explosion.at, reach)) {
    Enemy* enemy = arena.state.enemy(id);
    if (enemy == nullptr) continue;
    const Actor& actor = arena.actor(id);
    const double speed = throwing_speed * std::sqrt(share(actor.box()));
    arena.hurt(*enemy, harm * share(actor.box()), direction_of(on_map(actor.position - explosion.at)) * speed);
    TALUS_ASSERT(arena.simulation.actors().leap(id, 0.8 * speed / std::max(arena.species(*enemy).weight, 1.0)));
    if (burns) enemy->vitals.burning = burning_ticks;
  }
  for (Turret& turret : arena.state.turrets) turret.vitals.health -= harm * share(arena.actor(turret.actor).box());
  arena.hurt_hero(hero_blast_share * std::min(harm, worst_blast_on_hero) * share(arena.hero_box()));
  if (burns) spill_fire(arena, explosion, charge->ignites);
}

// What a moving body does to someone that it touches.
double harm_from(const Arena& arena, const BodyState& body, const DBox& box, const DVec3& own_velocity,
                 Vitals& vitals) {
  const DVec3 velocity(body.velocity + glm::cross(body.spin, Vec3(box.centre() - body.position)));
  const double speed = std::min(glm::length(velocity), glm::length(velocity - own_velocity));
  const World& world = arena.simulation.world();
  // A shape holds a voxel by its centre.
  if (vitals.bruised > 0 || speed < harmless_speed ||
      !overlaps(world, world.volumes().at(body.id), box.grown(0.8 * world.voxel_size())))
    return 0;
  vitals.bruised = bruised_ticks;
  return harm_of_momentum * speed * std::min(std::sqrt(body.mass / 1000), 8.0);
}

void crush(const Arena& arena, const BodyState& body) {
  const World& world = arena.simulation.world();
  const Volume& volume = world.volumes().at(body.id);
  const DBox reach =
      transformed(in_metres(volume.bounds, world.voxel_size()), volume.pose.basis(), volume.pose.position)
          .grown(0.5 * world.voxel_size());
  if (glm::length(body.velocity) + glm::length(body.spin) * glm::length(reach.size()) / 2 < harmless_speed) return;
  const DVec2 knock = direction_of(on_map(body.velocity)) * 5.0;
  for (const ActorId id : arena.simulation.actors().overlapping(reach)) {
    Enemy* enemy = arena.state.enemy(id);
    const Actor& actor = arena.actor(id);
    const double harm = enemy != nullptr ? harm_from(arena, body, actor.box(), actor.velocity, enemy->vitals) : 0;
    if (harm > 0) arena.hurt(*enemy, harm, knock);
  }
  if (reach.overlaps(arena.hero_box())) {
    arena.hurt_hero(
        hero_debris_share * harm_from(arena, body, arena.hero_box(), arena.player().velocity, arena.state.hero.vitals),
        knock);
  }
}

// Returns whether it is burnt in this tick.
bool burn(const Arena& arena, Vitals& vitals, const DBox& box, std::uint64_t turn) {
  constexpr int ticks_between_looks = 10;
  count_down(vitals.bruised);
  count_down(vitals.burning);
  if (turn % ticks_between_looks != 0) return false;
  const World& world = arena.simulation.world();
  if (vitals.burning > 0 && arena.is_wet(from_map(on_map(box.centre()), box.min.y + 0.1))) {
    vitals.burning = 0;
  } else if (vitals.burning < burning_ticks / 2) {
    for_each_cell(voxels_touching(box.grown(0.15), world.voxel_size()), [&](const IVec3& cell) {
      if (world.palette()[world.voxel(cell)].condition.burn != 0) vitals.burning = burning_ticks / 2;
    });
  }
  return vitals.burning > 0 && turn % ticks_between_burns == 0;
}

void step_burning(const Arena& arena) {
  const std::uint64_t tick = arena.simulation.tick();
  for (Enemy& enemy : arena.state.enemies) {
    const DBox box = arena.actor(enemy.actor).box();
    if (!burn(arena, enemy.vitals, box, tick + enemy.actor)) continue;
    arena.hurt(enemy, harm_of_burning);
    for (const ActorId id : arena.simulation.actors().overlapping(box.grown(0.2))) {
      Enemy* other = arena.state.enemy(id);
      if (other != nullptr) other->vitals.burning = std::max(other->vitals.burning, enemy.vitals.burning - 1);
    }
  }
  if (burn(arena, arena.state.hero.vitals, arena.hero_box(), tick))
    arena.hurt_hero(hero_burning_share * harm_of_burning);
}

}  // namespace

void step_hazards(const Arena& arena) {
  for (const Explosion& explosion : std::vector(arena.simulation.pending_events().explosions)) feel(arena, explosion);
  const Physics& physics = arena.simulation.physics();
  for (const VolumeId id : physics.awake_bodies()) crush(arena, *physics.body(id));
  step_burning(arena);
}

}  // namespace holdout
