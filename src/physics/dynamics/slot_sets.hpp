#pragma once

#include <numeric>
#include <vector>

namespace talus {

/// Which bodies are connected, by slot. The terrain's slot connects nothing. Threads may work on separate sets at once.
class SlotSets {
 public:
  explicit SlotSets(std::size_t slots) : parents_(slots) { std::iota(parents_.begin(), parents_.end(), 0); }

  int root(int slot) {
    while (parents_[slot] != slot) slot = parents_[slot] = parents_[parents_[slot]];
    return slot;
  }

  void join(int a, int b) {
    if (a == 0 || b == 0) return;
    const int root_a = root(a);
    parents_[root(b)] = root_a;
  }

 private:
  std::vector<int> parents_;
};

}  // namespace talus
