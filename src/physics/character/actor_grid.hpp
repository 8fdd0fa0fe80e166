#pragma once

#include <span>
#include <vector>

#include "talus/core/coordinates.hpp"

namespace talus {

/// Finds the boxes that overlap another. Each is filed under every cell that it reaches, and cells share a hash table.
class ActorGrid {
 public:
  void build(std::vector<DBox> boxes);
  const DBox& box(std::uint32_t index) const { return boxes_[index]; }
  /// Replaces `found` with their places in the list, ascending.
  void find(const DBox& box, std::vector<std::uint32_t>& found) const;

 private:
  IBox cells_of(const DBox& box) const;
  std::size_t bucket_of(const IVec3& cell) const { return hash_cell(0, cell) & (ends_.size() - 2); }

  std::vector<DBox> boxes_;
  double per_cell_ = 1;
  std::vector<std::uint32_t> ends_{0, 0};  // Bucket i is from entry i to entry i + 1.
  std::vector<std::uint32_t> filed_;
};

}  // namespace talus
