#include "physics/dynamics/islands.hpp"

#include <algorithm>
#include <numeric>

namespace talus {

std::vector<bool> find_resting_islands(std::span<const Solver::Outcome> bodies, std::span<const Touch> touches,
                                       std::span<Joint* const> joints) {
  const auto count = static_cast<int>(bodies.size());

  std::vector<bool> resting(count, std::ranges::any_of(bodies, &Solver::Outcome::may_sleep));
  if (!resting[0]) return resting;

  std::vector<int> parents(count);
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](int slot) {
    while (parents[slot] != slot) slot = parents[slot] = parents[parents[slot]];
    return slot;
  };
  const auto join = [&](int a, int b) {
    if (a == 0 || b == 0) return;
    const int root_a = root(a);
    parents[root(b)] = root_a;
  };
  for (const Touch& touch : touches) {
    if (touch.touching) join(touch.slot_a, touch.slot_b);
  }
  for (const Joint* joint : joints) join(joint->ends[0].slot(), joint->ends[1].slot());
  for (int slot = 1; slot < count; ++slot) {
    if (!bodies[slot].may_sleep) resting[root(slot)] = false;
  }
  for (int slot = 1; slot < count; ++slot) resting[slot] = resting[root(slot)];
  return resting;
}

}  // namespace talus
