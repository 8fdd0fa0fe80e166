#include "sim/element_link.hpp"

namespace talus {

Mechanics::Motion ElementLink::motion(VolumeId body) const {
  const BodyState state = physics_.body(body).value();
  return {state.position, state.velocity, state.spin, state.mass, state.asleep, state.traits.unbreakable};
}

void ElementLink::settle(Agent agent, std::span<const Change> changes) {
  breaker_.settle(agent == Agent::fire ? Cause::fire : Cause::erosion, changes);
}

}  // namespace talus
