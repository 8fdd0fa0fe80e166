#pragma once

#include <atomic>
#include <mutex>
#include <unordered_map>

#include "talus/gen/planning.hpp"

namespace talus::gen {

/// The cells of one layer that are remembered.
class LayerStore {
 public:
  using Make = std::function<std::shared_ptr<const void>(PlanCell&)>;

  LayerStore(LayerSpec layer, Make make) : spec(std::move(layer)), make_(std::move(make)), sweep_at_(spec.spare) {}

  /// Makes the cell if it is missing, and waits if another thread is making it.
  std::shared_ptr<const void> fetch(const IVec3& key);
  std::vector<std::shared_ptr<const void>> fetch_all(const IBox& keys);
  bool holds(const IVec3& key) const;

  /// Cells in these boxes stay. With `release`, others go unless they were used since the last release.
  void retain(std::vector<IBox> cells, bool release);
  Planner::LayerStatus status() const;

  LayerSpec spec;
  std::atomic<std::uint64_t> reads_missed = 0;

 private:
  struct Slot {
    IVec3 key;
    std::atomic<bool> begun = false;
    std::atomic<bool> made = false;
    std::shared_ptr<const void> data;
    std::uint64_t used = 0;
  };

  bool is_retained(const IVec3& key) const;
  void forget_unused_since(std::uint64_t time);
  void sweep();

  Make make_;
  mutable std::mutex mutex_;
  std::unordered_map<IVec3, std::shared_ptr<Slot>, CellHash> slots_;
  std::vector<IBox> retained_;
  std::uint64_t clock_ = 0;  // Counts fetches.
  std::uint64_t released_at_ = 0;
  std::uint64_t made_ = 0;
  std::size_t sweep_at_;
};

}  // namespace talus::gen
