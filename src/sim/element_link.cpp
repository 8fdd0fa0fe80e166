#include "sim/element_link.hpp"

namespace talus {

Mechanics::Motion ElementLink::motion(VolumeId body) const {
  const BodyState state = physics_.body(body).value();
  return {state.position, state.velocity, state.spin, state.mass, state.asleep, state.traits.unbreakable};
}

void ElementLink::settle(Agent agent, std::span<const Change> changes) {
  breaker_.settle(agent == Agent::fire ? Cause::fire : Cause::erosion, changes);
}

void bathe(Player& player, const Elements& elements, Events& events) {
  constexpr double splashing_fall = 2;  // m/s.
  const std::optional<PlayerState>& state = player.state();
  if (!state || state->flying) return;
  const Immersion now = elements.immersion(state->position, player_height);
  player.immerse(now.depth, now.current);
  if (now.depth == 0 || -state->velocity.y < splashing_fall) return;
  if (elements.immersion(state->previous, player_height).depth > 0) return;
  events.splashes.push_back({state->position + DVec3(0, now.depth, 0), static_cast<float>(glm::length(state->velocity)),
                             static_cast<float>(player_width), now.material});
}

}  // namespace talus
