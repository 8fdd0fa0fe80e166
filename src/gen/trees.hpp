#pragma once

#include "gen/fields.hpp"
#include "gen/ops.hpp"

namespace talus::gen {

/// Grows the variants of a prefab's `tree`. Each is one 6-connected piece at any voxel size, rooted below its origin.
std::vector<Model> read_tree(Fields recipe);

}  // namespace talus::gen
