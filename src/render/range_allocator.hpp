#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace talus {

/// Hands out ranges of [0, capacity) by best fit, and joins them again as they come back.
class RangeAllocator {
 public:
  explicit RangeAllocator(std::uint32_t capacity) { add_gap(0, capacity); }

  std::optional<std::uint32_t> allocate(std::uint32_t size);
  void release(std::uint32_t first, std::uint32_t size);

 private:
  using Gaps = std::map<std::uint32_t, std::uint32_t>;

  void add_gap(std::uint32_t first, std::uint32_t size);
  void remove_gap(Gaps::iterator gap);

  Gaps size_by_first_;
  std::set<std::pair<std::uint32_t, std::uint32_t>> size_and_first_;
};

}  // namespace talus
