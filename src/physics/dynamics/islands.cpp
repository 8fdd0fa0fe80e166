#include "physics/dynamics/islands.hpp"

#include <numeric>

namespace talus {
namespace {

constexpr int ticks_until_sleep = 30;

}  // namespace

std::vector<bool> find_resting_islands(std::span<Body* const> awake, std::span<Contact* const> contacts) {
  std::vector<int> parents(awake.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](int slot) {
    while (parents[slot] != slot) slot = parents[slot] = parents[parents[slot]];
    return slot;
  };
  for (const Contact* contact : contacts) {
    if (contact->a == nullptr || !contact->state.touching) continue;
    const int root_a = root(contact->a->slot);
    parents[root(contact->b->slot)] = root_a;
  }
  std::vector<bool> resting(awake.size(), true);
  for (const Body* body : awake) {
    if (body->quiet_ticks < ticks_until_sleep) resting[root(body->slot)] = false;
  }
  for (const Body* body : awake) resting[body->slot] = resting[root(body->slot)];
  return resting;
}

}  // namespace talus
