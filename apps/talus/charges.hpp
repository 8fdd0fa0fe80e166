#pragma once

#include "talus/world/model.hpp"

namespace talus {

/// In cells, from the least corner of the model's bounds.
struct Charge {
  DVec3 at;
  double radius;
};

/// The height, from the model's foot, where the most rests on the least.
int weakest_layer(const VoxelModel& model);

/// Charges that cut right through the weakest layer, from one side to the other, so that what is above keels over.
std::vector<Charge> plan_charges(const VoxelModel& model);

}  // namespace talus
