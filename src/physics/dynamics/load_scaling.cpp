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

void LoadScaling::reset(std::size_t slots) {
  bodies_.resize(slots);
  bodies_[0] = {};
  supports_.clear();
}

void LoadScaling::add(int slot_a, int slot_b, float lift, bool is_joint) {
  const Support support = lift > 0 ? Support{slot_a, slot_b, lift} : Support{slot_b, slot_a, -lift};
  if (lift == 0 || support.held == 0) return;
  bodies_[support.held].all_lift += support.lift;
  // Going by height as well keeps a burden from circling.
  if (support.holder != 0 && (bodies_[support.holder].height > bodies_[support.held].height) != is_joint) return;
  bodies_[support.held].lifted_by += support.lift;
  if (support.holder != 0) supports_.push_back(support);
}

void LoadScaling::hand_down() {
  for (const Support& support : supports_) {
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
