#pragma once

#include <functional>

#include "talus/core/math.hpp"

namespace holdout {

/// Where a drag builds next: the first open cell on the way from where it last built to the pointer, which may move
/// faster than the hero builds. Cells on that way share a side, so nothing slips between them.
inline talus::IVec3 next_in_course(talus::IVec3 cell, const talus::IVec3& pointed,
                                   const std::function<bool(const talus::IVec3&)>& is_open) {
  while (cell != pointed && !is_open(cell)) {
    const talus::IVec3 left = pointed - cell;
    const int axis = left.y != 0 ? 1 : std::abs(left.x) >= std::abs(left.z) ? 0 : 2;
    cell[axis] += left[axis] > 0 ? 1 : -1;
  }
  return cell;
}

}  // namespace holdout
