#pragma once

#include "play/game.hpp"
#include "talus/host/cast.hpp"

namespace holdout {

/// A game that has started, at the moment that is shown.
struct Moment {
  Moment(const Snapshot& snapshot, double tick_fraction)
      : world(snapshot), view(view_of(snapshot)), state(view.state), rules(*state.rules), fraction(tick_fraction) {}

  /// Whether a snapshot has such a game.
  static bool is_in(const Snapshot& world) { return world.player && view_of(world).state.rules; }

  DVec3 feet() const { return glm::mix(world.player->previous, world.player->position, fraction); }
  DVec3 feet(const Actor& actor) const { return glm::mix(actor.previous, actor.position, fraction); }
  /// Null if it is gone.
  const Actor* actor(ActorId id) const {
    const std::vector<Actor>& actors = world.cast->actors;
    const auto found = std::ranges::lower_bound(actors, id, {}, &Actor::id);
    return found != actors.end() && found->id == id ? &*found : nullptr;
  }
  double seconds() const { return (static_cast<double>(world.tick) - 1 + fraction) * tick_seconds; }
  double age_of(const Happening& happening) const {
    return std::max(seconds() - static_cast<double>(happening.tick) * tick_seconds, 0.0);
  }

  const Snapshot& world;
  const GameView& view;
  const State& state;
  const Rules& rules;
  double fraction;
};

}  // namespace holdout
