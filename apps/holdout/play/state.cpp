#include "play/state.hpp"

#include <algorithm>

#include "talus/core/state.hpp"

namespace holdout {
namespace {

constexpr double sunrise = 6.6;        // Hours.
constexpr double first_morning = 8.5;  // So that a game opens in sunshine.
constexpr double nightfall = 18.3;
constexpr double small_hours = 28.6;   // Where the clock waits for a boss to die.
constexpr double fastest_shot = 2000;  // m/s.

void visit_vitals(StateVisitor& visitor, Vitals& vitals) {
  visitor(vitals.health, vitals.most, vitals.knock, vitals.stagger, vitals.burning, vitals.bruised);
  visitor.expect(glm::length(vitals.knock) <= Actors::max_speed, "a knock is too fast");
}

void visit_rules(StateVisitor& visitor, std::shared_ptr<const Rules>& rules) {
  std::string text = rules ? rules->text : "";
  visitor.text(text);
  if (!visitor.loading() || (rules && rules->text == text)) return;
  rules.reset();
  if (text.empty()) return;
  Result<Rules> parsed = Rules::parse(text);
  if (visitor.expect(parsed.has_value(), parsed ? "" : parsed.error().message))
    rules = std::make_shared<const Rules>(std::move(*parsed));
}

bool is_sound(const State& state) {
  if (!state.rules) return state.clock.phase == Phase::unstarted;
  const Rules& rules = *state.rules;
  const auto in = [](int index, const auto& list) { return index >= 0 && index < std::ssize(list); };
  const auto is_near = [](const DVec3& at, const DVec3& velocity) {
    return glm::length(at) < 2 * world_limit && glm::length(velocity) < fastest_shot;
  };
  using std::ranges::all_of;
  return state.clock.phase <= Phase::dead && state.clock.night >= 1 && state.hero.stock.size() == rules.items.size() &&
         in(state.hero.slot, rules.hotbar) && is_near(state.input.aim, DVec3(0)) && glm::length(state.input.move) < 2 &&
         glm::length(state.hero.dash_way) < 2 &&
         all_of(
             state.clock.offers, [&](int offer) { return in(offer, rules.upgrades); }) &&
         all_of(
             state.enemies,
             [&](const Enemy& one) {
               return in(one.species, rules.enemies) && one.steps_left >= 0 && one.steps_left <= std::ssize(one.steps);
             }) &&
         all_of(
             state.shots,
             [&](const Shot& one) { return in(one.weapon, rules.weapons) && is_near(one.at, one.velocity); }) &&
         all_of(
             state.pickups,
             [&](const Pickup& one) { return in(one.item, rules.items) && is_near(one.at, one.velocity); });
}

}  // namespace

void State::visit(StateVisitor& visitor) {
  if (visitor.blank()) *this = {};
  visit_rules(visitor, rules);
  visitor(random, score, input.move, input.aim, input.block, input.face, input.use, input.mine, input.used, input.mined,
          input.jumped, input.dashed);
  visit_vitals(visitor, hero.vitals);
  visitor(hero.perks, hero.slot, hero.cooldown, hero.dashing, hero.dash_cooldown, hero.footing, hero.dash_way,
          hero.fall_speed, hero.walked);
  visitor.list(hero.stock);
  visitor(clock.phase, clock.night, clock.left, clock.next_spawn, clock.boss, clock.boss_due, clock.won,
          clock.celebrating);
  visitor.list(clock.offers);
  visitor.length(enemies);
  for (Enemy& one : enemies) {
    visitor(one.actor, one.species, one.speed, one.age, one.cooldown, one.special, one.brood, one.blocked,
            one.steps_left, one.steps, one.roused);
    visit_vitals(visitor, one.vitals);
  }
  visitor.length(turrets);
  for (Turret& one : turrets) {
    visitor(one.actor, one.rounds, one.cooldown, one.aim);
    visit_vitals(visitor, one.vitals);
  }
  visitor.length(shots);
  for (Shot& one : shots) visitor(one.weapon, one.life, one.at, one.velocity, one.hostile);
  visitor.length(pickups);
  for (Pickup& one : pickups) visitor(one.item, one.count, one.age, one.at, one.velocity);
  if (visitor.loading() && !visitor.expect(is_sound(*this), "the game does not fit its rules")) *this = {};
}

bool State::can_afford(const Recipe& recipe) const {
  std::vector<std::int32_t> left = hero.stock;
  return std::ranges::all_of(recipe.from, [&](const Amount& cost) { return (left[cost.item] -= cost.count) >= 0; });
}

double State::hour() const {
  const Waves& waves = rules->waves;
  if (clock.phase == Phase::day)
    return glm::mix(nightfall, clock.night == 1 ? first_morning : sunrise, static_cast<double>(clock.left) / waves.day);
  const double hours = glm::mix(sunrise + 24, nightfall, static_cast<double>(clock.left) / waves.night);
  const double shown = clock.boss != 0 ? std::min(hours, small_hours) : hours;
  return shown < 24 ? shown : shown - 24;
}

const Enemy* State::enemy(ActorId actor) const {
  const auto found = std::ranges::lower_bound(enemies, actor, {}, &Enemy::actor);
  return found != enemies.end() && found->actor == actor ? &*found : nullptr;
}

}  // namespace holdout
