#include "scene/puppets.hpp"

#include <cmath>

namespace holdout {
namespace {

constexpr float hero_card = 2.3F;  // Metres.
constexpr Vec3 hero_outline(0.45F, 0.85F, 1);
constexpr Vec3 enemy_outline(1, 0.32F, 0.25F);
constexpr double dying_seconds = 0.35;

enum class Role : std::uint64_t { character, held, stand, shot, pickup, corpse, cursor };

std::uint64_t key_of(Role role, std::uint64_t id) { return id << 3 | std::to_underlying(role); }

Quat pointing(const DVec3& way) {
  const Mat3 axes = camera_axes(way != DVec3(0) ? Vec3(way) : Vec3(0, 0, 1));
  return glm::quat_cast(Mat3(-axes[0], axes[1], axes[2]));
}

// Squashed and white at a blow, and springing back.
void flinch(Figures::Card& card, const Vitals& vitals, const Vec3& right) {
  const float fresh = static_cast<float>(vitals.stagger) / 12;
  card.stretch *= Vec2(1) + Vec2(0.3F, -0.25F) * (fresh * std::cos(7 * (1 - fresh)));
  card.tilt += std::clamp(0.08F * glm::dot(Vec3(from_map(vitals.knock)), right), -0.7F, 0.7F);
  card.flash = fresh > 0.7F ? 0.7F : 0;
}

}  // namespace

struct Puppets::Stage {
  // The card of someone who faces some way, and is `steps` into a walk.
  Figures::Card card(Art& art, const std::string& sprite, const DVec2& facing, double steps) const {
    using enum SpriteFrame::View;
    const float rightward = glm::dot(Vec3(from_map(facing)), axes[0]);
    const SpriteFrame::View view = std::abs(rightward) > 0.72F                     ? side
                                   : glm::dot(Vec3(from_map(facing)), axes[2]) > 0 ? front
                                                                                   : back;
    return {
        .picture = art.sprite(sprite, {view, static_cast<int>(static_cast<std::int64_t>(steps) % SpriteFrame::steps)}),
        .mirrored = view == side && rightward < 0};
  }
  void add(Role role, std::uint64_t id, const Art::Model& model, const DVec3& at, const Quat& rotation) const {
    figures.parts.push_back({key_of(role, id), model, {at, rotation}, Art::model_unit});
  }

  const Moment& moment;
  Mat3 axes;  // Of cards.
  double elapsed;
  Figures& figures;
};

DVec3 Puppets::smoothed(const Stage& stage, ActorId id, DVec3 feet, bool grounded) {
  const auto earlier = earlier_heights_.find(id);
  if (earlier != earlier_heights_.end() && grounded)
    feet.y += std::clamp(earlier->second - feet.y, -step_height, step_height) * std::exp(-stage.elapsed / 0.045);
  heights_[id] = feet.y;
  return feet;
}

void Puppets::pose_hero(const Stage& stage) {
  const Moment& moment = stage.moment;
  const Hero& hero = moment.state.hero;
  const Input& input = moment.state.input;
  const PlayerState& player = *moment.world.player;
  const DVec3 feet = smoothed(stage, 0, moment.feet(), player.grounded);
  DVec3 aim = direction_of(input.aim - feet - chest);
  const bool walks = glm::length(on_map(player.velocity)) > 0.5;
  Figures::Card card = stage.card(art_, "scout", direction_of(on_map(aim)),
                                  !player.grounded ? 1
                                  : walks          ? hero.walked / 0.7
                                                   : 0);
  card.key = key_of(Role::character, 0);
  card.feet = feet;
  card.height = hero_card;
  card.outline = hero_outline;
  card.stretch = hero.dashing > 0 ? Vec2(1.2F, 0.85F) : Vec2(1, 1 + 0.015 * std::sin(3 * moment.seconds()));
  const bool is_dead = moment.state.clock.phase == Phase::dead;
  is_dead ? void(card.tilt = 1.45F) : flinch(card, hero.vitals, stage.axes[0]);
  stage.figures.cards.push_back(card);
  if (is_dead) return;

  const Slot& slot = moment.rules.hotbar[hero.slot];
  const bool mines = input.mine && !input.use;
  double recoil = 0;
  if (mines || slot.weapon == none) {
    aim = direction_of(from_map(direction_of(on_map(aim)), 0.9 - 1.6 * hero.cooldown / moment.rules.hero.mining_ticks));
  } else {
    const Weapon& weapon = moment.rules.weapons[slot.weapon];
    recoil = (0.08 + 0.5 * weapon.kick) * std::clamp(1 - (weapon.cooldown - hero.cooldown) / 8.0, 0.0, 1.0) *
             (hero.cooldown > 0 ? 1 : 0);
  }
  const Quat rotation = pointing(aim);
  const DVec3 hand =
      feet + DVec3(stage.axes[1] * 0.5F + stage.axes[2] * 0.1F + rotation * Vec3(-0.16F, 0, 0)) + aim * (0.38 - recoil);
  stage.add(Role::held, 0, art_.model(mines ? "pick" : slot.icon), hand, rotation);
}

void Puppets::pose_enemy(const Stage& stage, const Enemy& enemy, const Actor& actor) {
  const Moment& moment = stage.moment;
  const Species& species = moment.rules.enemies[enemy.species];
  const bool moves = glm::length(actor.walk) > 0.3;
  // One that is thrown or backs away still faces the hero.
  const bool glares = enemy.roused && (!moves || enemy.vitals.stagger > 0 || species.weapon != none);
  const DVec2 facing = glares ? direction_of(on_map(moment.feet() - actor.position)) : actor.facing;
  const double steps = species.flies > 0 ? (enemy.age + moment.fraction) / 4
                       : moves           ? actor.walked / (0.2 * species.card)
                                         : 0;
  Figures::Card card = stage.card(art_, species.sprite, facing, steps);
  card.key = key_of(Role::character, actor.id);
  card.feet = smoothed(stage, actor.id, moment.feet(actor), actor.grounded);
  card.height = static_cast<float>(species.card);
  card.outline = enemy_outline;
  const float risen = glm::smoothstep(0.0F, 24.0F, static_cast<float>(enemy.age + moment.fraction));
  card.stretch = {0.5F + 0.5F * risen, 0.02F + 0.98F * risen};
  // It lunges as it strikes, and rears as it batters.
  const float lunge =
      enemy.cooldown > 0 ? std::max(1 - static_cast<float>(species.cooldown - enemy.cooldown) / 12, 0.0F) : 0;
  card.feet += from_map(facing) * (0.5 * lunge);
  card.stretch.y *= 1 + 0.004F * static_cast<float>(std::min(enemy.blocked, 48));
  flinch(card, enemy.vitals, stage.axes[0]);
  stage.figures.cards.push_back(card);
}

void Puppets::pose_things(const Stage& stage) {
  const Moment& moment = stage.moment;
  for (const Turret& turret : moment.state.turrets) {
    const Actor* actor = moment.actor(turret.actor);
    if (actor == nullptr) continue;
    stage.add(Role::stand, actor->id, art_.model("turret_base"), moment.feet(*actor), {1, 0, 0, 0});
    stage.add(Role::held, actor->id, art_.model("turret_head"), moment.feet(*actor) + up, pointing(turret.aim));
  }
  std::uint64_t number = 0;
  for (const Shot& shot : moment.state.shots) {
    const std::string& look = moment.rules.weapons[shot.weapon].look;
    if (look == "bullet" || look == "acid") continue;
    stage.add(Role::shot, number++, art_.model(look),
              shot.at + shot.velocity * ((moment.fraction - 1) * tick_seconds) + up * 0.1,
              pointing(direction_of(shot.velocity)));
  }
  for (const Pickup& pickup : moment.state.pickups) {
    const double bob = 0.12 + 0.1 * std::sin((pickup.age + moment.fraction) * 0.07);
    stage.figures.cards.push_back(
        {key_of(Role::pickup, number++), art_.icon(moment.rules.items[pickup.item].name), pickup.at + up * bob, 0.85F});
  }
  for (const Happening& death : moment.view.happenings) {
    const auto gone = static_cast<float>(moment.age_of(death) / dying_seconds);
    if (death.kind != Happening::Kind::killed || gone >= 1) continue;
    const Species& species = moment.rules.enemies[death.what];
    Figures::Card card = stage.card(art_, species.sprite, direction_of(on_map(moment.feet() - death.at)), 0);
    card.key = key_of(Role::corpse, death.serial);
    card.feet = death.at + death.way * (0.2 * gone);
    card.height = static_cast<float>(species.card);
    card.stretch = {1 + 0.4F * gone, 1 - 0.97F * gone};
    card.flash = gone < 0.2F ? 0.9F : 0;
    stage.figures.cards.push_back(card);
  }
}

void Puppets::pose(const Moment& moment, const Vec3& look, double elapsed, const std::optional<IVec3>& cursor,
                   Figures& figures) {
  const Stage stage{moment, card_axes(look), elapsed, figures};
  earlier_heights_ = std::exchange(heights_, {});
  pose_hero(stage);
  for (const Enemy& enemy : moment.state.enemies) {
    if (const Actor* actor = moment.actor(enemy.actor)) pose_enemy(stage, enemy, *actor);
  }
  pose_things(stage);
  if (cursor)
    stage.add(Role::cursor, 0, art_.model("frame"), (DVec3(*cursor) + 0.5) * moment.world.voxel_size, {1, 0, 0, 0});
}

}  // namespace holdout
