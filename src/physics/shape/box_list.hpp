#pragma once

#include <span>
#include <vector>

#include "physics/lanes.hpp"
#include "physics/shape/box_tree.hpp"

namespace talus {

/// Boxes laid out to be tested eight at a time.
class BoxList {
 public:
  struct Block {
    Lanes3 centre;
    Lanes3 half;
  };

  std::size_t size() const { return size_; }
  Box operator[](std::size_t index) const {
    const Block& block = blocks_[index / batch_lanes];
    return {get_lane(block.centre, index % batch_lanes), get_lane(block.half, index % batch_lanes)};
  }
  /// The lanes after the last box hold boxes that are far from everything.
  std::span<const Block> blocks() const { return blocks_; }

  void clear() {
    blocks_.clear();
    size_ = 0;
  }

  void push_back(const Box& box) {
    if (size_ % batch_lanes == 0) blocks_.emplace_back().centre[0].fill(1e9F);
    put_lane(blocks_.back().centre, size_ % batch_lanes, box.centre);
    put_lane(blocks_.back().half, size_ % batch_lanes, box.half);
    ++size_;
  }

 private:
  std::vector<Block> blocks_;
  std::size_t size_ = 0;
};

}  // namespace talus
