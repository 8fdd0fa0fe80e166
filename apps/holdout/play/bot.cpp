#include "play/bot.hpp"

#include "play/parts.hpp"

namespace holdout {
namespace {

constexpr std::uint64_t reaction_ticks = 6;
constexpr double stride_ahead = 1.6;  // Metres.
constexpr double shooting_range = 20;

// One decision. It only looks at the arena.
class Bot {
 public:
  Bot(Host& host, const Arena& arena)
      : host_(host),
        arena_(arena),
        feet_(arena.player().position),
        home_(arena.simulation.world().generated()->generator().start().position - up * player_eye_height) {}

  void decide() {
    if (arena_.state.clock.celebrating) send(Message::command("go_on"));
    if (!arena_.state.clock.offers.empty()) choose();
    stock_up();
    const auto [way, danger] = safest_way();
    const Vitals& vitals = arena_.state.hero.vitals;
    Message act = Message::command("act").add("move", way);
    if (danger > 25 && way != DVec2(0)) act.add("dash", true);
    if (vitals.most - vitals.health >= arena_.rules.hero.healing && held("medkit") > 0) act.add("heal", true);
    if (way != DVec2(0) && arena_.simulation.player().wall()) act.add("jump", true);
    send(act.append(work()));
  }

 private:
  void send(const Message& command) { std::ignore = host_.execute(command); }
  int held(std::string_view item) const { return arena_.state.hero.stock[arena_.rules.item(item).value()]; }

  int slot_of(std::string_view icon) const {
    return static_cast<int>(std::ranges::find(arena_.rules.hotbar, icon, &Slot::icon) - arena_.rules.hotbar.begin()) +
           1;
  }

  void choose() {
    const std::vector<std::int32_t>& offers = arena_.state.clock.offers;
    const auto worth = [&](int offer) {
      const Upgrade& upgrade = arena_.rules.upgrades[offer];
      return upgrade.health / 150 + upgrade.perks.damage + upgrade.perks.speed + upgrade.perks.magnet / 20;
    };
    send(Message::command("choose").add("offer", std::ranges::max_element(offers, {}, worth) - offers.begin() + 1));
  }

  void stock_up() {
    for (const auto& [item, wanted] : {std::pair{"medkit", 4}, {"rounds", 400}, {"rockets", 6}}) {
      const auto recipe = std::ranges::find_if(arena_.rules.recipes, [&](const Recipe& one) {
        return arena_.rules.items[one.makes.item].name == item && arena_.state.can_afford(one);
      });
      if (held(item) < wanted && recipe != arena_.rules.recipes.end())
        send(Message::command("craft").add("item", item));
    }
  }

  double danger_at(const DVec3& place) const {
    double danger = 0;
    for (const Enemy& enemy : arena_.state.enemies) {
      const double gap = distance_to(arena_.actor(enemy.actor).box(), place + chest);
      if (gap < 9) danger += (4 + arena_.species(enemy).damage) * 2 / (0.5 + gap * gap);
    }
    for (const Shot& shot : arena_.state.shots) {
      if (!shot.hostile) continue;
      const double fall = shot.velocity.y * shot.velocity.y + 2 * gravity * std::max(shot.at.y - place.y, 0.0);
      const DVec2 lands = on_map(shot.at + shot.velocity * ((shot.velocity.y + std::sqrt(fall)) / gravity));
      danger += 4 * std::max(3 - glm::distance(lands, on_map(place)), 0.0);
    }
    return danger;
  }

  // Loot nearby, or else the middle of its stronghold.
  DVec3 errand() const {
    DVec3 nearest = home_;
    double least = 14;
    for (const Pickup& pickup : arena_.state.pickups) {
      const double distance = glm::distance(pickup.at, feet_);
      if (distance >= least || glm::distance(pickup.at, home_) > 13 || std::abs(pickup.at.y - feet_.y) > 2.5) continue;
      least = distance;
      nearest = pickup.at;
    }
    return nearest;
  }

  // With the danger of staying.
  std::pair<DVec2, double> safest_way() const {
    const DVec3 goal = errand();
    const auto cost_of = [&](const DVec3& place) {
      const double from_home = glm::distance(on_map(place), on_map(home_));
      return danger_at(place) + 0.25 * glm::distance(on_map(place), on_map(goal)) + 0.8 * std::max(from_home - 9, 0.0);
    };
    DVec2 best(0);
    double least = cost_of(feet_) - 0.1;
    for_each_cell({{-2, 0, -2}, {3, 1, 3}}, [&](const IVec3& cell) {
      if (std::max(std::abs(cell.x), std::abs(cell.z)) < 2) return;
      const DVec3 way = glm::normalize(DVec3(cell));
      const DVec3 place = feet_ + way * stride_ahead;
      const Voxel ground = arena_.voxel(place - up * 0.5);
      const bool alight = arena_.simulation.world().palette()[ground].condition.burn != 0;
      const double cost = cost_of(place) + (alight ? 10 : 0) + (is_solid(ground) ? 0 : 0.3);
      if (cost >= least || !arena_.can_see(feet_ + up * 1.5, place + up * 1.5 + way * 0.5)) return;
      least = cost;
      best = on_map(way);
    });
    return {best, danger_at(feet_)};
  }

  const Enemy* target() const {
    const Enemy* chosen = nullptr;
    double least = shooting_range;
    for (const Enemy& enemy : arena_.state.enemies) {
      const DBox box = arena_.actor(enemy.actor).box();
      double distance = distance_to(box, feet_ + chest);
      if (arena_.species(enemy).weapon != none) distance = std::min(distance, 5 + distance / 100);
      if (distance >= least || glm::distance(box.centre(), feet_) > shooting_range ||
          !arena_.can_see(feet_ + chest, box.centre()))
        continue;
      least = distance;
      chosen = &enemy;
    }
    return chosen;
  }

  // The nearest block in reach that gives wood, for medkits.
  std::optional<IVec3> timber() const {
    std::optional<IVec3> found;
    const World& world = arena_.simulation.world();
    const IVec3 own = voxel_at(feet_ + up * 0.5, 1);
    for_each_cell({own - IVec3(6, 0, 6), own + IVec3(7, 3, 7)}, [&](const IVec3& cell) {
      const std::string& material = world.palette().material(world.voxel(cell)).name;
      if ((material == "wood" || material == "crate") && is_in_reach(arena_.rules, feet_, cell, 1)) found = cell;
    });
    return found;
  }

  Message work() const {
    if (const Enemy* enemy = target()) {
      const Actor& actor = arena_.actor(enemy->actor);
      const double distance = glm::distance(actor.position, feet_);
      const bool tough = enemy->vitals.health > 100;
      const char* weapon = tough && distance > 8 && held("rockets") > 0 ? "launcher"
                           : distance < 5 && held("shells") > 0         ? "shotgun"
                           : distance < 12 && held("rounds") > 0        ? "smg"
                                                                        : "pistol";
      return Message()
          .add("slot", slot_of(weapon))
          .add("aim", actor.box().centre() + from_map(on_map(actor.velocity)) * (distance / 70 + 0.05))
          .add("use", true)
          .add("mine", false);
    }
    if (held("turret") > 0 && arena_.state.clock.phase == Phase::night && arena_.player().grounded) {
      return Message()
          .add("slot", slot_of("turret"))
          .add("block", glm::floor(feet_ + DVec3(2, -0.5, 0)))
          .add("face", up)
          .add("use", true);
    }
    const std::optional<IVec3> block = held("wood") < 8 ? timber() : std::nullopt;
    Message idle = Message().add("use", false).add("mine", block.has_value());
    return block ? idle.add("block", *block).add("face", up).add("aim", DVec3(*block) + 0.5) : idle;
  }

  Host& host_;
  const Arena& arena_;
  DVec3 feet_;
  DVec3 home_;
};

}  // namespace

void play_a_tick(Host& host) {
  if (host.simulation().tick() % reaction_ticks == 0) {
    if (const Result<Arena> arena = game_of(host).arena()) Bot(host, *arena).decide();
  }
  host.step();
}

}  // namespace holdout
