#pragma once

#include "talus/world/model.hpp"

namespace talus {

/// In cells, from the least corner of the model's bounds.
struct Charge {
  DVec3 at;
  double radius;
};

/// Two rounds. The first cuts right through the layer where the most rests on the least, from one side to the other, so
/// that what is above keels over. A model that is wider than it is tall would only drop, so the second breaks that up
/// where it is thickest.
std::array<std::vector<Charge>, 2> plan_charges(const VoxelModel& model);

}  // namespace talus
