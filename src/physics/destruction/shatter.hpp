#pragma once

#include "physics/destruction/demolition.hpp"

namespace talus {

/// Cracks the part of a body within `radius` (metres) of its voxel `cell` into chunks, without removing anything.
/// Materials stronger than `max_strength` stay whole.
void shatter(Demolition& demolition, const Body& body, const IVec3& cell, double radius, double max_strength);

}  // namespace talus
