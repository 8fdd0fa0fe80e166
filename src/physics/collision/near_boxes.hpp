#pragma once

#include <vector>

#include "physics/collision/relative_motion.hpp"
#include "physics/shape/box_list.hpp"

namespace talus {

/// Finds the pairs of boxes of two lists that may meet during the tick. One a thread: it holds scratch space.
struct NearBoxes {
  struct Pair {
    int a;
    int b;
  };

  /// `bounds_b` holds all of `b`.
  void find(const BoxList& a, const BoxList& b, const Box4& bounds_b, const RelativeMotion& motion);

  std::vector<Pair> pairs;
  std::vector<float> near_a;  ///< The boxes of A that are near B as a whole, in columns.
};

}  // namespace talus
