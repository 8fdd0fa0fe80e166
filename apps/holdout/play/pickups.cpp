#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr int settling_ticks = 20;  // So that loot is seen before it is drawn in.
constexpr int lasting_ticks = 150 * ticks_per_second;
constexpr double drawing_speed = 14;  // m/s.
constexpr double taking_distance = 0.7;

void fall(const Arena& arena, Pickup& pickup) {
  if (is_solid(arena.voxel(pickup.at))) {
    pickup.velocity = up * 4.0;
  } else if (arena.is_wet(pickup.at)) {
    pickup.velocity = up * 0.3;
  } else {
    pickup.velocity.y = std::max(pickup.velocity.y - gravity * tick_seconds, -30.0);
    if (is_solid(arena.voxel(pickup.at + pickup.velocity * tick_seconds))) {
      const bool lands = is_solid(arena.voxel(pickup.at + up * pickup.velocity.y * tick_seconds));
      pickup.velocity = lands ? DVec3(0) : up * pickup.velocity.y;
    }
  }
  pickup.at += pickup.velocity * tick_seconds;
}

}  // namespace

void step_pickups(const Arena& arena) {
  const DVec3 hero = arena.hero_box().centre();
  const double magnet = arena.rules.hero.magnet * arena.state.hero.perks.magnet;
  for (Pickup& pickup : arena.state.pickups) {
    const double distance = glm::distance(pickup.at, hero);
    if (++pickup.age < settling_ticks || distance > magnet) {
      fall(arena, pickup);
    } else if (distance > taking_distance) {
      pickup.velocity = (hero - pickup.at) * (drawing_speed / distance);
      pickup.at += pickup.velocity * tick_seconds;
    } else {
      arena.give({pickup.item, pickup.count});
      pickup.age = lasting_ticks;
    }
  }
  std::erase_if(arena.state.pickups, [](const Pickup& pickup) { return pickup.age >= lasting_ticks; });
}

}  // namespace holdout
