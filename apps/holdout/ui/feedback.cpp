#include "ui/feedback.hpp"

#include "scene/sounds.hpp"

namespace holdout {
namespace {

constexpr double seconds_between_stops = 0.3;  // Or a massacre would be a slide show.

struct Jolt {
  double trauma = 0;
  double stop = 0;  // Seconds.
};

Jolt jolt_of(const Moment& moment, const Happening& happening) {
  using enum Happening::Kind;
  switch (happening.kind) {
    case fired:
      return {glm::distance(happening.at, moment.feet() + chest) < 1 ? moment.rules.weapons[happening.what].kick : 0};
    case killed:
      return happening.what == moment.rules.waves.boss ? Jolt{1, 0.25} : Jolt{0.12, 0.05};
    case hurt:
      return {std::min(0.25 + happening.amount / 50, 0.8), happening.amount > 5 ? 0.07 : 0};
    case boss:
      return {0.9};
    default:
      return {};
  }
}

}  // namespace

void Feedback::follow(const Moment& moment, std::span<const Events> events, HostThread& host, Mixer* mixer,
                      CameraShake* shake) {
  if (std::exchange(world_, moment.world.session.world) != moment.world.session.world) heard_ = 0;
  Jolt total;
  const auto add = [&](const Jolt& jolt) { total = {total.trauma + jolt.trauma, std::max(total.stop, jolt.stop)}; };
  Happening last{.tick = ~std::uint64_t{0}};
  for (const Happening& happening : moment.view.happenings) {
    if (happening.serial <= heard_) continue;
    heard_ = happening.serial;
    add(jolt_of(moment, happening));
    // Nine pellets make one sound.
    if (mixer != nullptr && (happening.kind != last.kind || happening.tick != last.tick))
      play_sound(*mixer, moment.rules, happening);
    last = happening;
  }
  for (const Events& tick : events) {
    for (const Explosion& explosion : tick.explosions) {
      const double nearness = std::max(1 - glm::distance(explosion.at, moment.feet()) / (10 * explosion.radius), 0.0);
      add({0.9 * nearness, nearness > 0.3 ? 0.08 : 0});
    }
  }
  if (shake != nullptr) shake->add(total.trauma);
  if (total.stop > 0.1 || (total.stop > 0 && std::abs(moment.seconds() - stopped_at_) > seconds_between_stops)) {
    host.hold(total.stop);
    stopped_at_ = moment.seconds();
  }
}

}  // namespace holdout
