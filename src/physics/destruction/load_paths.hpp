#pragma once

#include <array>
#include <deque>

#include "talus/world/mask.hpp"

namespace talus {

/// A breadth-first search from anchors in which a step up is free and any other costs 1. It takes whole rows at a
/// time, and only in the layers where its front is.
class LoadPaths {
 public:
  /// Adds a chunk in which paths start at `anchors` and run through `open`. Call it in `CellOrder`, before
  /// `advance_to`. Returns the part of `open` that is not reached yet, which lasts as long as this does.
  const Mask& add(const IVec3& position, const Mask& anchors, const Mask& open);

  /// Reaches every voxel whose cheapest path costs at most `cost`.
  void advance_to(int cost);

 private:
  // A mask that knows which of its layers are not empty.
  struct Layers {
    Mask mask;
    std::uint32_t used = 0;
  };

  struct Cell {
    Layers open;
    std::array<Layers, 2> fronts;  // What was reached at an even cost, and at an odd one.
    IVec3 position;
    std::array<const Cell*, 6> neighbours{};
  };

  static Layers with_layers(const Mask& mask);
  const Layers& front_of(const Cell* cell, int cost) const { return cell != nullptr ? cell->fronts[cost % 2] : none_; }
  void step(Cell& cell) const;
  void rise(Cell& cell) const;

  std::deque<Cell> cells_;
  Layers none_;
  int cost_ = -1;
  bool ended_ = false;
};

}  // namespace talus
