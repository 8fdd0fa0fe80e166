#pragma once

#include "elements/context.hpp"
#include "elements/masks.hpp"

namespace talus {

/// Grains of the terrain that fall, sink and slide. Only blocks of 4³ voxels in which something changed are looked at.
class Powders {
 public:
  /// The blocks of a chunk: by y, bit 8z + x.
  using Blocks = std::array<std::uint64_t, 8>;
  using BlockSet = std::map<IVec3, Blocks, CellOrder>;

  explicit Powders(ElementContext& context) : context_(context) {}

  void take_turn();
  /// Hears of a write to the terrain.
  void notice(const Change& change, const Mask& changed);
  void visit(StateVisitor& visitor);
  /// The grains that may be about to move.
  std::int64_t active_cells() const;

 private:
  ElementContext& context_;
  BlockSet restless_;
};

}  // namespace talus
