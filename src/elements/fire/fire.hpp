#pragma once

#include <set>

#include "elements/context.hpp"

namespace talus {

/// A chunk of a volume.
struct Site {
  VolumeId volume = terrain_id;
  IVec3 chunk{0};

  bool operator<(const Site& other) const {
    return volume != other.volume ? volume < other.volume : CellOrder()(chunk, other.chunk);
  }
};

/// A burning voxel carries its stage as its condition, so it burns on in whatever body it ends up. This only
/// remembers where to look.
class Fire {
 public:
  explicit Fire(ElementContext& context) : context_(context) {}

  void take_turn();
  void notice(const Change& change);
  void visit(StateVisitor& visitor);

  std::int64_t ignite(const Shape& shape);
  void report(Activity& activity) const;

 private:
  std::int64_t ignite(VolumeId volume, const Shape& shape);

  ElementContext& context_;
  std::set<Site> sites_;
};

}  // namespace talus
