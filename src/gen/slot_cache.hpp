#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "talus/core/coordinates.hpp"

namespace talus::gen {

/// Remembers the results of a pure function in a fixed number of slots, each holding the last key that fell into it.
/// Any thread may use it.
template <class Value>
class SlotCache {
 public:
  explicit SlotCache(std::size_t slots) : slots_(slots) {}

  /// `make` runs unlocked, so two threads may both make a value.
  template <class Make>
  std::shared_ptr<const Value> get(const IVec3& key, Make make) const {
    Slot& slot = slots_[hash_cell(0, key) % slots_.size()];
    {
      const std::scoped_lock lock(mutex_);
      if (slot.value && slot.key == key) return slot.value;
    }
    auto value = std::make_shared<const Value>(make());
    Slot evicted{key, value};  // Freed after the lock is released.
    const std::scoped_lock lock(mutex_);
    std::swap(slot, evicted);
    return value;
  }

 private:
  struct Slot {
    IVec3 key{0};
    std::shared_ptr<const Value> value;
  };

  mutable std::mutex mutex_;
  mutable std::vector<Slot> slots_;
};

}  // namespace talus::gen
