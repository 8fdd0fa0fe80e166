#pragma once

#include "talus/host/snapshot.hpp"

namespace talus {

/// Where a truck can stand side on before someone at `feet` who faces `ahead`: the nearest place that is clear and
/// about level, or else the one that is most so.
DVec3 find_parking(const Snapshot& world, const DVec3& feet, const Vec3& ahead);

}  // namespace talus
