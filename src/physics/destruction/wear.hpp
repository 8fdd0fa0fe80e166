#pragma once

#include "physics/destruction/demolition.hpp"

namespace talus {

/// Wears the voxels of a chunk by `amount(material)`, where 1 is enough to crumble a sound one. Those that reach that
/// stay in `voxels` for the caller to remove; the rest darken.
void wear_down(Demolition& demolition, VolumeId volume, const IVec3& position, Mask& voxels,
               const std::function<double(const Material&)>& amount);

/// Mends the awake bodies a little. Call it every tick.
void heal(Dynamics& dynamics);

}  // namespace talus
