#include "physics/dynamics/islands.hpp"

#include "physics/dynamics/slot_sets.hpp"
#include "physics/joints/joint.hpp"

namespace talus {

std::vector<bool> find_resting_islands(const ConstraintTree& constraints, std::span<const std::uint8_t> restless) {
  SlotSets islands(restless.size());
  constraints.for_each_group([&](const ConstraintTree::Group& group, int) {
    group.sweep([&](int node) {
      for (const TouchLink& link : constraints[node].links) {
        if (link.touching) islands.join(link.slots[0], link.slots[1]);
      }
      for (const Joint* joint : constraints[node].joints) islands.join(joint->ends[0].slot(), joint->ends[1].slot());
    });
  });
  const auto count = static_cast<int>(restless.size());
  std::vector<bool> resting(count, true);
  for (int slot = 1; slot < count; ++slot) {
    if (restless[slot] != 0) resting[islands.root(slot)] = false;
  }
  for (int slot = 1; slot < count; ++slot) resting[slot] = resting[islands.root(slot)];
  return resting;
}

}  // namespace talus
