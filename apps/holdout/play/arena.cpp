#include "play/arena.hpp"

namespace holdout {
namespace {

constexpr int stagger_ticks = 12;
constexpr double fastest_knock = 30;  // m/s.
constexpr std::size_t most_pickups = 400;
constexpr std::int32_t most_of_an_item = 9999;

void wound(Vitals& vitals, double damage, const DVec2& knock) {
  vitals.health -= damage;
  vitals.stagger = stagger_ticks;
  vitals.knock += knock;
  vitals.knock *= fastest_knock / std::max(glm::length(vitals.knock), fastest_knock);
}

}  // namespace

DBox hero_box_at(const DVec3& feet) {
  const DVec3 half(player_width / 2, 0, player_width / 2);
  return DBox{-half, half + up * player_height}.moved(feet);
}

DBox Arena::hero_box() const { return hero_box_at(player().position); }

Voxel Arena::voxel(const DVec3& point) const {
  return simulation.world().voxel(voxel_at(point, simulation.world().voxel_size()));
}

bool Arena::is_wet(const DVec3& point) const { return simulation.world().palette().material(voxel(point)).fluid; }

bool Arena::can_see(const DVec3& from, const DVec3& to) const {
  return from == to || !simulation.raycast(from, glm::normalize(to - from), glm::distance(from, to));
}

DVec3 Arena::scatter() const {
  for (;;) {
    const DVec3 point{between({-1, 1}), between({-1, 1}), between({-1, 1})};
    if (glm::dot(point, point) <= 1) return point;
  }
}

void Arena::note(Happening happening) const {
  happening.tick = simulation.tick();
  happenings.push_back(happening);
}

void Arena::hurt(Enemy& enemy, double damage, const DVec2& knock) const {
  if (enemy.vitals.health <= 0) return;
  wound(enemy.vitals, damage, knock / species(enemy).weight);
  enemy.roused = true;
  note({Happening::Kind::wounded, actor(enemy.actor).box().centre(), from_map(direction_of(knock)), enemy.species,
        damage});
}

void Arena::hurt_hero(double damage, const DVec2& knock) const {
  if (state.hero.dashing > 0 || damage <= 0) return;
  wound(state.hero.vitals, damage, knock);
  note({Happening::Kind::hurt, player().position + chest, from_map(direction_of(knock)), 0, damage});
}

void Arena::give(const Amount& amount) const {
  std::int32_t& held = state.hero.stock[amount.item];
  held = std::min(held + amount.count, most_of_an_item);
  note({Happening::Kind::gained, player().position + chest, {}, amount.item, static_cast<double>(amount.count)});
}

void Arena::drop(const std::vector<Amount>& loot, const DVec3& at) const {
  for (const Amount& amount : loot) {
    if (state.random.unit() >= amount.chance) continue;
    if (state.pickups.size() >= most_pickups) state.pickups.erase(state.pickups.begin());
    state.pickups.push_back({amount.item, amount.count, 0, at, scatter() * 2.5 + up * 5.0});
  }
}

bool Arena::chip(const RayHit& hit, double amount) const {
  const World& world = simulation.world();
  const DVec3 centre = world.pose_of(hit.volume).to_world((DVec3(hit.cell) + 0.5) * world.voxel_size());
  const Block* block = rules.block(world.palette().material(hit.voxel).name);
  const Result<Destruction> done = simulation.damage(Sphere{centre, 0.1 * world.voxel_size()}, amount);
  if (!done || done->removed == 0) return false;
  if (block == nullptr) return true;
  drop(block->drops, centre);
  if (!block->one_of.empty()) drop({block->one_of[state.random.below(static_cast<int>(block->one_of.size()))]}, centre);
  return true;
}

void Arena::blast(const DVec3& at, const DVec2& radius_and_power) const {
  std::ignore = simulation.blast({at, radius_and_power.x, radius_and_power.y});
}

}  // namespace holdout
