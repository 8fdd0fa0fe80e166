#include "physics/dynamics/batch_plan.hpp"

#include <bit>
#include <utility>

namespace talus {

// By their number of points, so that a batch can skip rows that no lane has. The terrain's come last, and so tend to
// have the last word.
void BatchPlan::order(std::span<const TouchLink> links) {
  const auto rank = [](const TouchLink& link) { return (link.slots[0] == 0 ? 8 : 4) - link.point_count; };
  std::array<std::size_t, 8> starts{};
  for (const TouchLink& link : links) ++starts[rank(link)];
  std::size_t total = 0;
  for (std::size_t& start : starts) total += std::exchange(start, total);
  waiting_.resize(total);
  for (const TouchLink& link : links) waiting_[starts[rank(link)]++] = &link;
}

// Each takes the first batch that has room and neither of its bodies, in rounds of 64 batches.
void BatchPlan::build(std::span<const TouchLink> links, const Partition::Node& node) {
  batches_.clear();
  for (order(links); !waiting_.empty();) {
    taken_.assign(node.size(), 0);
    const std::size_t first = batches_.size();
    std::uint64_t full = 0;
    std::erase_if(waiting_, [&](const TouchLink* link) {
      if (~full == 0) return false;
      std::uint64_t by_terrain = 0;  // Any number of lanes may share it.
      std::uint64_t& a = link->slots[0] != 0 ? taken_[link->slots[0] - node.first_slot] : by_terrain;
      std::uint64_t& b = taken_[link->slots[1] - node.first_slot];
      const int index = std::countr_one(full | a | b);
      if (index == 64) return false;
      if (first + index == batches_.size()) batches_.emplace_back();
      Batch& batch = batches_[first + index];
      batch.lanes[batch.size++] = link->touch;
      prefetch(link->touch, sizeof(Touch));
      const std::uint64_t bit = std::uint64_t{1} << index;
      a |= bit;
      b |= bit;
      full |= batch.size == batch_lanes ? bit : 0;
      return true;
    });
  }
}

}  // namespace talus
