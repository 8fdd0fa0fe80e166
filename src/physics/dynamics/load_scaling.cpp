#include "physics/dynamics/load_scaling.hpp"

#include <algorithm>

#include "physics/dynamics/solver_bodies.hpp"

namespace talus {
namespace {

constexpr float impulse_per_kilogram = 9.81F * substep_seconds;
constexpr float share_of_load = 1.5F;
constexpr float share_of_heaviest = 0.5F;
constexpr float settled_share_of_heaviest = 2;

// How far a mass goes towards the one wanted, in a tick. Near it that is slow, since a mass that followed every
// tremble of its load would feed the tremble. It falls no faster than the impulses that suited it die away.
constexpr float rising_rate = 0.5F;
constexpr float falling_rate = 0.2F;
constexpr float released_rate = 0.6F;  // The load has gone, and the body must start to fall at once.
constexpr float steady_rate = 0.02F;

}  // namespace

void LoadScaling::add(const std::array<int, 2>& slots, float lift, bool is_joint, std::vector<Support>& supports) {
  const Support support = lift > 0 ? Support{slots[0], slots[1], lift} : Support{slots[1], slots[0], -lift};
  if (lift == 0 || support.held == 0) return;
  bodies_[support.held].all_lift += support.lift;
  // Going by height as well keeps a burden from circling.
  if (support.holder != 0 && (bodies_[support.holder].height > bodies_[support.held].height) != is_joint) return;
  bodies_[support.held].lifted_by += support.lift;
  if (support.holder != 0) supports.push_back(support);
}

void LoadScaling::hand_down(std::span<const Support> supports) {
  for (const Support& support : supports) {
    const Load& held = bodies_[support.held];
    Load& holder = bodies_[support.holder];
    holder.lifting += support.lift;
    holder.burden += (held.masses.own + held.masses.burden) * (support.lift / held.lifted_by);
    holder.heaviest = std::max(holder.heaviest, held.masses.solver);
  }
}

LoadScaling::Masses LoadScaling::next_masses(int slot, bool settled) const {
  const Load& load = bodies_[slot];
  // A body that nothing holds up holds up nothing: what presses on it then only meets its added mass.
  const float burden = std::min(load.burden, std::min(load.lifting, load.all_lift) / impulse_per_kilogram);
  const float wanted =
      std::min(burden * share_of_load, load.heaviest * (settled ? settled_share_of_heaviest : share_of_heaviest));
  const float now = load.masses.solver;
  const float rate = wanted > 2 * now   ? rising_rate
                     : 2 * wanted > now ? steady_rate
                     : 8 * wanted > now ? falling_rate
                                        : released_rate;
  return {load.masses.own, std::max(load.masses.own, now + (wanted - now) * rate), burden};
}

}  // namespace talus
