#pragma once

#include <vector>

#include "physics/destruction/demolition.hpp"

namespace talus {

struct ChipRecipe {
  int most = 0;
  double share = 0;       ///< Of the removed voxels, at most.
  double edge = 0;        ///< Metres.
  double large_edge = 0;  ///< Of every fourth, where there is enough for it.
};

/// Makes small bodies of the very voxels that were removed, so they start in empty space and in the right colours.
std::vector<Body*> make_chips(Demolition& demolition, const ChipRecipe& recipe);

}  // namespace talus
