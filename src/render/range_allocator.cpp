#include "render/range_allocator.hpp"

namespace talus {

std::optional<std::uint32_t> RangeAllocator::allocate(std::uint32_t size) {
  const auto fit = size_and_first_.lower_bound({size, 0});
  if (fit == size_and_first_.end()) return {};
  const auto [gap_size, first] = *fit;
  remove_gap(size_by_first_.find(first));
  if (gap_size > size) add_gap(first + size, gap_size - size);
  return first;
}

void RangeAllocator::release(std::uint32_t first, std::uint32_t size) {
  if (const auto after = size_by_first_.find(first + size); after != size_by_first_.end()) {
    size += after->second;
    remove_gap(after);
  }
  if (auto before = size_by_first_.lower_bound(first); before != size_by_first_.begin()) {
    --before;
    if (before->first + before->second == first) {
      first = before->first;
      size += before->second;
      remove_gap(before);
    }
  }
  add_gap(first, size);
}

void RangeAllocator::add_gap(std::uint32_t first, std::uint32_t size) {
  size_by_first_.emplace(first, size);
  size_and_first_.emplace(size, first);
}

void RangeAllocator::remove_gap(Gaps::iterator gap) {
  size_and_first_.erase({gap->second, gap->first});
  size_by_first_.erase(gap);
}

}  // namespace talus
