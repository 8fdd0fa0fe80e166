#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace talus {

/// Values with small stable numbers. A removed one is left as `T{}` until its number is used again.
template <class T>
class Slots {
 public:
  std::uint32_t add(T value) {
    if (free_.empty()) {
      values_.push_back(std::move(value));
      return values_.size() - 1;
    }
    const std::uint32_t slot = free_.back();
    free_.pop_back();
    values_[slot] = std::move(value);
    return slot;
  }

  void remove(std::uint32_t slot) {
    values_[slot] = T{};
    free_.push_back(slot);
  }

  T& operator[](std::uint32_t slot) { return values_[slot]; }
  std::size_t count() const { return values_.size() - free_.size(); }
  /// With the removed ones.
  std::vector<T>& all() { return values_; }
  const std::vector<T>& all() const { return values_; }

 private:
  std::vector<T> values_;
  std::vector<std::uint32_t> free_;
};

}  // namespace talus
