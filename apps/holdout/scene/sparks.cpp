#include "scene/sparks.hpp"

#include <cmath>

namespace holdout {
namespace {

using enum Particle::Shape;

constexpr Vec3 tracer_color(9, 5.5F, 1.6F);
constexpr Vec3 acid_color(1.3F, 3.2F, 0.25F);
constexpr Vec3 ichor_color(0.3F, 0.6F, 0.05F);
constexpr Vec3 brass_color(1.4F, 0.9F, 0.2F);
constexpr std::size_t most_flashes = 4;

struct Spray {
  Particle look;
  int count = 1;
  double seconds = 0.4;
  DVec3 velocity{0};
  double spread = 3;  // m/s.
  double fall = gravity;
  double floor = 100;  // Metres below its start.
};

void spray(const Happening& happening, double age, const Spray& kind, Figures& figures) {
  Random random(happening.serial);
  for (int i = 0; i < kind.count && age < kind.seconds; ++i) {
    const DVec3 stray{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
    const DVec3 velocity = kind.velocity + stray * kind.spread;
    const double rising = std::max(velocity.y, 0.0);
    const double landing =
        (rising + std::sqrt(rising * rising + 2 * kind.fall * kind.floor)) / std::max(kind.fall, 1e-3);
    const double flown = std::min(age, landing);
    Particle& particle = figures.particles.emplace_back(kind.look);
    particle.at += happening.at + velocity * flown;
    particle.at.y = std::max(particle.at.y - kind.fall * flown * flown / 2, happening.at.y - kind.floor);
    particle.age = static_cast<float>(age / kind.seconds);
    particle.opacity *= std::min(3 * (1 - particle.age), 1.0F);
    particle.seed = random.unit();
  }
}

void show_firing(const Weapon& weapon, const Happening& firing, double age, Figures& figures) {
  if (weapon.lob > 0) return;
  const DVec3 muzzle = firing.way * 1.1 - up * 0.25;
  spray(firing, age,
        {{muzzle, flame, static_cast<float>(0.2 + 0.5 * weapon.kick), firing.way * 0.3}, 1, 0.06, {}, 0, 0}, figures);
  if (age < 0.06 && figures.lamps.size() < most_flashes) figures.lamps.push_back({firing.at + muzzle, {5, 3, 1.2F}, 7});
  if (weapon.look != "bullet") return;
  const DVec3 aside(-firing.way.z, 0, firing.way.x);
  spray(firing, age,
        {{firing.way * 0.4, grain, 0.06F, {}, brass_color}, 1, 1.4, aside * 2.5 + up * 3.0, 0.9, gravity, 1.02},
        figures);
}

void show(const Moment& moment, const Happening& happening, Figures& figures) {
  using enum Happening::Kind;
  const double age = moment.age_of(happening);
  const auto add = [&](const Spray& kind) { spray(happening, age, kind, figures); };
  switch (happening.kind) {
    case fired:
      return show_firing(moment.rules.weapons[happening.what], happening, age, figures);
    case struck:
      if (moment.rules.weapons[happening.what].look == "acid")
        return add({{{}, spark, 0.11F, {}, acid_color}, 18, 0.9, up * 3.5, 3.4, gravity, 0});
      return add({{{}, spark, 0.04F, {}, tracer_color}, 3, 0.18, happening.way * 3.0});
    case wounded:
      return add({{{}, grain, 0.08F, {}, ichor_color}, 4, 0.45, happening.way * 3.0 + up * 2.5, 2.2});
    case killed: {
      const auto size = static_cast<float>(moment.rules.enemies[happening.what].size.x);
      add({{up * 0.4, puff, 0.5F * size, {}, {0.4F, 0.36F, 0.46F}, 0.7F}, 5, 0.6, up * 1.2, 1.6 * size, 0});
      return add(
          {{up * 0.06, grain, 0.12F, {}, ichor_color}, static_cast<int>(16 * size), 1.4, up * 4.5, 3, gravity, -0.06});
    }
    case swung:
      return add({{{}, grain, 0.07F, {}, (*moment.world.palette)[happening.what].look.color * 1.5F},
                  6,
                  0.4,
                  happening.way * 2.5 + up * 2.0,
                  2});
    case dashed:
      return add({{up * 0.3, puff, 0.35F, {}, Vec3(0.7F), 0.5F}, 5, 0.4, happening.way * 3.0, 1.5, 0});
    case built:
      return add({{-up * 0.3, puff, 0.3F, {}, Vec3(0.7F), 0.4F}, 6, 0.3, {}, 3, 0});
    case healed:
      return add({{{}, spark, 0.06F, {}, {0.8F, 4, 1.4F}}, 14, 0.8, up * 1.5, 1.1, 0});
    default:
      return;
  }
}

void show_shot(const Moment& moment, const Shot& shot, Figures& figures) {
  const Weapon& weapon = moment.rules.weapons[shot.weapon];
  const DVec3 at = shot.at + shot.velocity * ((moment.fraction - 1) * tick_seconds);
  const double flown = (weapon.life - shot.life) * tick_seconds;
  if (weapon.look == "bullet") {
    figures.particles.push_back(
        {at - up * 0.15, spark, 0.05F, shot.velocity * std::min(0.008, flown / 4), tracer_color});
  } else if (weapon.look == "acid") {
    for (const float back : {0.0F, 1.0F, 2.0F})
      figures.particles.push_back({at - shot.velocity * (0.028 * back), spark, 0.24F - 0.07F * back, {}, acid_color});
  } else if (weapon.lob == 0) {
    figures.particles.push_back({at - direction_of(shot.velocity) * 0.6, flame, 0.25F, shot.velocity * 0.01});
    for (int i = 2; i < 14 && i * 0.02 < flown; ++i) {
      const float age = static_cast<float>(i) / 14;
      figures.particles.push_back(
          {at - shot.velocity * (i * 0.02), puff, 0.15F + 0.35F * age, {}, Vec3(0.6F), 0.6F * (1 - age), age, age});
    }
  }
}

void show_burning(const Moment& moment, const DVec3& feet, const DVec2& size, std::uint64_t seed, Figures& figures) {
  Random random(seed);
  for (int i = 0; i < 5; ++i) {
    const double cycle = 1.8 * moment.seconds() + 0.2 * i;
    const auto age = static_cast<float>(cycle - std::floor(cycle));
    const DVec3 place{random.between(-0.6F, 0.6F) * size.x, (0.2 + age) * size.y, random.between(-0.6F, 0.6F) * size.x};
    figures.particles.push_back({feet + place,
                                 flame,
                                 static_cast<float>(0.4 * size.x),
                                 {0, 0.25F, 0},
                                 Vec3(1),
                                 1 - age * age,
                                 age,
                                 random.unit()});
  }
}

}  // namespace

void add_sparks(const Moment& moment, Figures& figures) {
  for (const Happening& happening : moment.view.happenings) show(moment, happening, figures);
  for (const Shot& shot : moment.state.shots) show_shot(moment, shot, figures);
  for (const Enemy& enemy : moment.state.enemies) {
    const Actor* actor = enemy.vitals.burning > 0 ? moment.actor(enemy.actor) : nullptr;
    if (actor != nullptr)
      show_burning(moment, moment.feet(*actor), moment.rules.enemies[enemy.species].size, actor->id, figures);
  }
  if (moment.state.hero.vitals.burning > 0)
    show_burning(moment, moment.feet(), {player_width, player_height}, 0, figures);
}

}  // namespace holdout
