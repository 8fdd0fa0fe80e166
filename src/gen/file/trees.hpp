#pragma once

#include "gen/model.hpp"
#include "talus/gen/schema.hpp"

namespace talus::gen {

Field tree_schema();
/// The variants of a prefab's `tree`. Each is one 6-connected piece at any voxel size, rooted below its origin.
std::vector<Model> grow_trees(const Value& recipe);

}  // namespace talus::gen
